package io.podledger.model.span;

import io.podledger.model.Names;
import io.podledger.model.Stored;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The namespaces that ingest watched from a time on. Of any other, the books say nothing for that time.
 *
 * @param namespaces absent for all
 */
@Stored("since namespaces")
public record WatchScope(Instant since, @Nullable List<String> namespaces) {
    public boolean includes(String namespace) {
        return namespaces == null || namespaces.contains(namespace) || namespace.equals(Names.CLUSTER_SCOPE);
    }
}
