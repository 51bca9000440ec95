package io.podledger.audit.archive;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an archive of a part of the log is for. With no cluster, those namespaces of every cluster. */
public record ExtractScope(@Nullable String cluster, List<String> namespaces, Instant since, Instant until) {}
