package io.podledger.kinds.namespace;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.model.Stored;
import io.podledger.model.facts.Facts;

@Stored(tag = "NamespaceFacts", value = "phase")
@JsonTypeName("namespace")
public record NamespaceFacts(String phase) implements Facts {}
