package io.podledger.cli.runs;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.route.Question;
import io.podledger.api.route.Route;
import io.podledger.cli.client.HttpBackend;
import io.podledger.cli.client.ServerOptions;
import io.podledger.cli.option.Console;
import io.podledger.cli.option.Exit;
import io.podledger.cli.option.KindsOption;
import io.podledger.cli.option.OutputOptions;
import io.podledger.kinds.manifest.Manifests;
import io.podledger.kinds.manifest.SubmittedManifests;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.Failure;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "wait",
        description =
                "Wait for the run that is under way, or else take the latest. Exits 0 if it succeeded, 1 if not or if there is none, 3 at the time-out.",
        footer = {
            "Examples:",
            "  podledger wait job/nightly -n etl --timeout 2h",
            "  kubectl create -f job.yaml -o json | podledger wait -f -"
        })
public final class WaitCommand implements Callable<Integer> {
    private static final long LONGEST_CALL_SECONDS = 20;
    private static final Duration BETWEEN_CALLS = Duration.ofSeconds(1);

    private final Console console;

    @Parameters(arity = "0..1", paramLabel = "KIND/NAME", description = "The job, such as job/nightly.")
    private @Nullable String target;

    @Option(
            names = {"-f", "--filename"},
            paramLabel = "FILE",
            description = "Wait for the jobs that kubectl has printed; - is standard input.")
    private @Nullable String file;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NS",
            description = "The job's namespace. Default: default")
    private String namespace = "default";

    @Option(names = "--uid", paramLabel = "UID", description = "Only the object with this UID.")
    private @Nullable String uid;

    @Option(names = "--timeout", paramLabel = "TIME", description = "Give up after so long, such as 2h. Default: never")
    private @Nullable Duration timeout;

    @Option(names = "--cluster", paramLabel = "NAME", description = "The cluster to ask about, if there are several.")
    private @Nullable String cluster;

    @Mixin
    private OutputOptions output;

    @Mixin
    private ServerOptions server;

    @Mixin
    private KindsOption kinds;

    private final long startNanos = System.nanoTime();
    private boolean reached;
    private String trouble = "";

    public WaitCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws InterruptedException {
        int exit = Exit.OK;
        var view = new CompletionsView();
        for (Map<String, String> job : jobs()) {
            JsonNode run = await(job);
            view.printNext(run, output.format, console.out());
            console.out().flush();
            exit = run.path("outcome").asText().equals("succeeded") ? exit : Exit.NEGATIVE;
        }
        return exit;
    }

    private List<Map<String, String>> jobs() {
        if ((target == null) == (file == null)
                || (target != null && !target.matches("[^/]+/[^/]+"))
                || (file != null && uid != null)) {
            throw Failure.badInput("name one job as KIND/NAME, such as job/nightly, or else give only -f");
        } else if (target != null) {
            return List.of(job(
                    namespace,
                    target.substring(0, target.indexOf('/')),
                    target.substring(target.indexOf('/') + 1),
                    uid));
        }
        var submitted = new SubmittedManifests(namespace);
        kinds.inputs(console, List.of(requireNonNull(file))).get(0).readInto(submitted);
        List<Manifests.Entry> entries = submitted.entries().stream()
                .filter(entry -> Kinds.hasRuns(entry.object().kind(), any -> true))
                .toList();
        if (entries.isEmpty() || entries.stream().anyMatch(Manifests.Entry::hasNoNameYet)) {
            throw Failure.badInput(file + (entries.isEmpty() ? " holds no job" : " holds a job with no name yet")
                    + ": give it what `kubectl create -o json` prints");
        }
        return entries.stream()
                .map(entry -> job(
                        entry.object().meta().namespace(),
                        entry.object().kind().toString(),
                        entry.object().meta().name(),
                        entry.json().at("/metadata/uid").textValue()))
                .toList();
    }

    private Map<String, String> job(String inNamespace, String kind, String name, @Nullable String itsUid) {
        return Question.parameters("cluster", cluster, "ns", inNamespace, "kind", kind, "name", name, "uid", itsUid);
    }

    /** A server that goes away is waited for. One that was never reached is too, if there is a time-out. */
    private JsonNode await(Map<String, String> job) throws InterruptedException {
        HttpBackend backend = server.backend(console);
        while (true) {
            long called = System.nanoTime();
            job.put(
                    "timeout",
                    (job.containsKey("askedAt") ? Math.max(0, Math.min(LONGEST_CALL_SECONDS, left().toSeconds())) : 0)
                            + "s");
            try {
                JsonNode answer = backend.get(Route.WAIT, job);
                reached = true;
                if (answer.has("completion")) {
                    return answer.get("completion");
                }
                Stream.of("uid", "askedAt")
                        .filter(answer::has)
                        .forEach(field -> job.put(field, answer.get(field).asText()));
                tell(answer.at("/freshness/stale").asBoolean() ? "STALE: its end will be known late" : "");
            } catch (Failure e) {
                if (e.cause() != Failure.Cause.UNAVAILABLE || (!reached && timeout == null)) {
                    throw e;
                }
                tell(e.getMessage() + "; still waiting");
            }
            if (left().isNegative()) {
                throw Failure.unavailable(
                        job.get("kind") + "/" + job.get("name") + " is not known to have ended within the time-out");
            }
            TimeUnit.NANOSECONDS.sleep(called + BETWEEN_CALLS.toNanos() - System.nanoTime());
        }
    }

    private Duration left() {
        return timeout == null ? Duration.ofDays(1) : timeout.minusNanos(System.nanoTime() - startNanos);
    }

    private void tell(String news) {
        if (!news.isEmpty() && !news.equals(trouble)) {
            console.note(news);
        }
        trouble = news;
    }
}
