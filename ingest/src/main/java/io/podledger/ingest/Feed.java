package io.podledger.ingest;

import io.podledger.model.event.Source;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where objects come from. */
public interface Feed extends AutoCloseable {
    Source.Origin origin();

    default @Nullable String clusterUid() {
        return null;
    }

    /** Absent for all. */
    default @Nullable List<String> namespaces() {
        return null;
    }

    /** Absent where there is nothing to sample. */
    default Optional<MetricsSource> metrics(Mirror mirror) {
        return Optional.empty();
    }

    /** Makes its scopes in the mirror before it returns, and goes on filling them in the background. */
    void start(Mirror mirror, Consumer<Throwable> onFatal);

    @Override
    void close();
}
