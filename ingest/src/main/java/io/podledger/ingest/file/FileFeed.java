package io.podledger.ingest.file;

import static java.util.Objects.requireNonNull;

import io.podledger.ingest.Feed;
import io.podledger.ingest.Mirror;
import io.podledger.ingest.Scope;
import io.podledger.kafka.Daemons;
import io.podledger.kinds.manifest.Manifests;
import io.podledger.kinds.reader.Messages;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.amount.Units;
import io.podledger.model.event.KindDeclaration;
import io.podledger.model.event.Source;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies files in the order given. What they hold at their end is the whole cluster. */
public final class FileFeed implements Feed {
    /** A watch piped in has no end, so its first pause is taken for the end of its list. */
    private static final long PAUSE_MILLIS = 1000;

    private static final Logger LOG = LoggerFactory.getLogger(FileFeed.class);

    private final List<ManifestFile> inputs;
    private final Messages messages;
    private final ScheduledExecutorService threads = Daemons.named("files", 2);
    private final AtomicBoolean listed = new AtomicBoolean();
    private final AtomicLong entries = new AtomicLong();

    private final AtomicReference<Failure> firstBad = new AtomicReference<>();
    private final AtomicLong bad = new AtomicLong();

    public FileFeed(List<ManifestFile> inputs, Messages messages) {
        this.inputs = inputs;
        this.messages = messages;
    }

    @Override
    public Source.Origin origin() {
        return Source.Origin.FILES;
    }

    @Override
    public List<KindDeclaration> declaredKinds() {
        return inputs.stream()
                .flatMap(input -> input.declared().stream())
                .distinct()
                .toList();
    }

    /** Reads what can be read twice, so that a bad file is refused before any of it is published. */
    public void check() {
        inputs.stream()
                .filter(input -> !input.isPipe())
                .forEach(input -> input.read(messages, entry -> {}, FileFeed::refuse));
    }

    /** Reads everything on the caller's thread, which may drain the mirror between objects. */
    public void readAll(Map<GroupKind, Scope> scopes, Consumer<Manifests.Entry> beforeEach) {
        read(scopes, beforeEach, FileFeed::refuse);
    }

    private void read(Map<GroupKind, Scope> scopes, Consumer<Manifests.Entry> beforeEach, Manifests.BadObjects onBad) {
        for (ManifestFile input : inputs) {
            input.read(
                    messages,
                    entry -> {
                        beforeEach.accept(entry);
                        entries.incrementAndGet();
                        Scope scope = requireNonNull(scopes.get(entry.object().kind()));
                        if (entry.deleted()) {
                            scope.remove(entry.object());
                        } else {
                            scope.put(entry.object());
                        }
                    },
                    onBad);
        }
        Failure first = firstBad.get();
        if (first != null && !listed.get()) {
            // It has ended before it could be told from a file.
            throw first;
        }
        endList(scopes);
    }

    private static void refuse(Failure failure, boolean withTheRestOfAList) {
        throw failure;
    }

    /** A watch goes on. Half of the first list is no cluster, though. */
    private void passOver(Failure failure, boolean withTheRestOfAList) {
        if (withTheRestOfAList && !listed.get()) {
            throw failure;
        }
        firstBad.compareAndSet(null, failure);
        bad.incrementAndGet();
        LOG.error("An object is passed over: {}", failure.getMessage());
    }

    @Override
    public Optional<String> skipped() {
        return Optional.ofNullable(firstBad.get())
                .map(first -> "ingest has passed over " + Units.counted(bad.get(), "object") + "; the first: "
                        + first.getMessage());
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Failures go to onFatal.
    public void start(Mirror mirror, Consumer<Throwable> onFatal) {
        Map<GroupKind, Scope> scopes = mirror.local(declaredKinds());
        var waiting = new AtomicBoolean();
        threads.execute(() -> {
            try {
                read(
                        scopes,
                        entry -> {
                            waiting.set(true);
                            awaitRoom(mirror);
                            waiting.set(false);
                        },
                        this::passOver);
            } catch (RuntimeException | Error e) {
                if (!threads.isShutdown()) {
                    onFatal.accept(e);
                }
            }
        });
        if (inputs.stream().anyMatch(ManifestFile::isPipe)) {
            var seen = new AtomicLong();
            threads.scheduleWithFixedDelay(
                    () -> {
                        long count = entries.get();
                        if (seen.getAndSet(count) == count && count > 0 && !waiting.get()) {
                            endList(scopes);
                        }
                    },
                    PAUSE_MILLIS,
                    PAUSE_MILLIS,
                    TimeUnit.MILLISECONDS);
        }
    }

    private void endList(Map<GroupKind, Scope> scopes) {
        if (listed.compareAndSet(false, true)) {
            scopes.values().forEach(Scope::endList);
        }
    }

    private static void awaitRoom(Mirror mirror) {
        try {
            mirror.awaitRoom();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
