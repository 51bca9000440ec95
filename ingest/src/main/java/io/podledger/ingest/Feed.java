package io.podledger.ingest;

import io.podledger.model.event.KindDeclaration;
import io.podledger.model.event.Source;
import java.time.InstantSource;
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

    /**
     * The time at which its changes are observed. It is asked for once, before the start.
     *
     * @param booksAreNew nothing has been published under the cluster's name, so its records may begin in the past
     */
    default InstantSource clock(InstantSource real, boolean booksAreNew) {
        return real;
    }

    /** For a feed that begins in the past: brings it up to now, polling its metrics on the way. It is called once publishing has begun. */
    default void catchUp(Runnable poll) {}

    /** The kinds that it reads beside the built-in ones. */
    default List<KindDeclaration> declaredKinds() {
        return List.of();
    }

    /** What keeps it from following all that it should. */
    default List<String> problems() {
        return List.of();
    }

    /** What it has had to pass over. */
    default Optional<String> skipped() {
        return Optional.empty();
    }

    /** Why it gives nothing that the books could open on. */
    default Optional<String> whyUseless() {
        return Optional.empty();
    }

    /** Makes its scopes in the mirror before it returns, and goes on filling them in the background. */
    void start(Mirror mirror, Consumer<Throwable> onFatal);

    @Override
    void close();
}
