package io.podledger.model.facts;

import com.fasterxml.jackson.annotation.JsonTypeName;

@JsonTypeName("namespace")
public record NamespaceFacts(String phase) implements Facts {}
