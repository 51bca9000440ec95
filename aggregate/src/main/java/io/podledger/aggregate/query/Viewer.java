package io.podledger.aggregate.query;

import java.time.Instant;

/** Who is asking, and when. */
public record Viewer(Grant grant, Instant now) {}
