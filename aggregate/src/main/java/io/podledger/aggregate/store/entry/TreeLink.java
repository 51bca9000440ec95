package io.podledger.aggregate.store.entry;

import io.podledger.model.AppRef;
import io.podledger.model.Stored;

/** An application is, or has been, another's child. It is kept while the child's spans are. */
@Stored("namespace parent child")
public record TreeLink(String namespace, AppRef parent, AppRef child) {}
