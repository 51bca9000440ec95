package io.podledger.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.Engine;
import io.podledger.aggregate.query.Partitions;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.store.MemoryStore;
import io.podledger.aggregate.store.Shard;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.api.route.Queries;
import io.podledger.api.route.Question;
import io.podledger.api.route.Route;
import io.podledger.ingest.EventWriter;
import io.podledger.ingest.Mirror;
import io.podledger.ingest.Scope;
import io.podledger.ingest.file.FileFeed;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.Problem;
import io.podledger.model.event.LabelKeys;
import io.podledger.model.event.Source;
import io.podledger.model.output.Rejection;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Folds files through the same mirror, events and ledger as a running service, with no broker between them. */
public final class FileBackend implements Backend {
    public static final String CLUSTER = "files";

    private final Queries queries;
    private long offset;

    public FileBackend(FileFeed feed, String cluster, InstantSource clock, Consumer<String> notes, LabelKeys labels) {

        var places = new HashMap<String, String>();
        var store = new MemoryStore();
        var engine = new Engine(store, Shard.ONLY, LedgerConfig.NO_HISTORY, (topic, key, value) -> {
            if (value instanceof Rejection rejection) {
                notes.accept(places.getOrDefault(rejection.uid(), "") + "cannot read " + rejection.kind() + " "
                        + rejection.namespace() + "/" + rejection.name() + ": "
                        + new Problem(rejection.field(), rejection.reason()));
            }
        });
        var source = new Source(
                "local", Source.Origin.FILES, null, 1, null, labels.team(), labels.kept(), feed.declaredKinds(), null);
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
        queries = new Queries(new QueryRouter(Partitions.of(store), InstantSource.fixed(done)));
    }

    @Override
    public JsonNode get(Route route, Map<String, String> parameters) {
        return Json.tree(queries.answer(route, new Question(parameters)));
    }

    @Override
    public JsonNode fit(Map<String, String> parameters, byte[] manifest) {
        return Json.tree(queries.fit(new Question(parameters), manifest));
    }
}
