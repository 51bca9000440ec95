package io.podledger.cli.client;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.Engine;
import io.podledger.aggregate.query.Partitions;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.store.MemoryStore;
import io.podledger.aggregate.store.Shard;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.api.route.PastAnswers;
import io.podledger.api.route.Queries;
import io.podledger.api.route.Question;
import io.podledger.api.route.Route;
import io.podledger.history.History;
import io.podledger.history.table.HistoryTables;
import io.podledger.ingest.EventWriter;
import io.podledger.ingest.Mirror;
import io.podledger.ingest.Scope;
import io.podledger.ingest.file.FileFeed;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.Problem;
import io.podledger.model.Topic;
import io.podledger.model.Versioned;
import io.podledger.model.event.LabelKeys;
import io.podledger.model.event.Source;
import io.podledger.model.output.Rejection;
import io.podledger.model.span.ControlRecord;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Folds files through the same mirror, events and ledger as a running service, with no broker between them. */
public final class FileBackend implements Backend {
    public static final String CLUSTER = "files";

    private final QueryRouter router;
    /** Files are of one instant, so their past has no spans. */
    private final List<Map.Entry<String, Versioned>> past = new ArrayList<>();

    private long offset;

    public FileBackend(FileFeed feed, String cluster, InstantSource clock, Consumer<String> notes, LabelKeys labels) {

        var places = new HashMap<String, String>();
        var store = new MemoryStore();
        var engine = new Engine(store, Shard.ONLY, LedgerConfig.REPLAY, (topic, key, value) -> {
            if (topic == Topic.COMPLETIONS || (topic == Topic.SPANS && value instanceof ControlRecord)) {
                past.add(Map.entry(key, requireNonNull(value)));
            }
            if (value instanceof Rejection rejection) {
                notes.accept(places.getOrDefault(rejection.uid(), "") + "cannot read " + rejection.kind() + " "
                        + rejection.namespace() + "/" + rejection.name() + ": "
                        + new Problem(rejection.field(), rejection.reason()));
            }
        });
        var source = new Source(
                "local",
                Source.Origin.FILES,
                null,
                1,
                null,
                labels.team(),
                labels.kept(),
                feed.declaredKinds(),
                null,
                true);
        var writer = new EventWriter(cluster, 0, source, key -> 0, (partition, event) -> engine.apply(event, offset++));
        var mirror = new Mirror(clock, Mirror.DEFAULT_CAPACITY, labels.node());
        Map<GroupKind, Scope> scopes = mirror.local(feed.declaredKinds());
        Runnable fold = () -> mirror.drain().forEach(writer::write);
        mirror.resume();
        try (feed) {
            feed.readAll(scopes, entry -> {
                fold.run();
                Problem problem = entry.object().problem();
                if (problem != null) {
                    places.put(entry.object().meta().uid(), entry.placeOf(problem) + ": ");
                }
            });
        }
        fold.run();
        engine.commit();
        Instant done = clock.instant();
        router = new QueryRouter(Partitions.of(store), InstantSource.fixed(done));
    }

    @Override
    public JsonNode get(Route route, Map<String, String> parameters) {
        var question = new Question(parameters);
        if (!PastAnswers.answers(route, question)) {
            return Json.tree(new Queries(router, History.NONE).answer(route, question));
        }
        try (HistoryTables tables = HistoryTables.temporary(1)) {
            past.forEach(record -> tables.add(0, record.getKey(), record.getValue()));
            tables.flush();
            return Json.tree(new Queries(router, () -> tables).answer(route, question));
        }
    }

    @Override
    public JsonNode fit(Map<String, String> parameters, byte[] manifest) {
        return Json.tree(new Queries(router, History.NONE).fit(new Question(parameters), manifest));
    }
}
