package io.podledger.model.facts;

import io.podledger.model.Stored;
import com.fasterxml.jackson.annotation.JsonTypeName;

@Stored(tag = "NamespaceFacts", value = "phase")
@JsonTypeName("namespace")
public record NamespaceFacts(String phase) implements Facts {}
