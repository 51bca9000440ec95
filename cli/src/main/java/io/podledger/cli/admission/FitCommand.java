package io.podledger.cli.admission;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.route.FitRequest;
import io.podledger.api.route.Route;
import io.podledger.cli.client.QueryCommand;
import io.podledger.cli.option.Console;
import io.podledger.cli.option.Exit;
import io.podledger.cli.option.ValidateOption;
import io.podledger.kinds.manifest.Manifests;
import io.podledger.kinds.manifest.SubmittedManifests;
import io.podledger.kinds.spi.OtherFacts;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "fit",
        description = "Say whether a manifest's pods would be admitted. Exits 0 if so, 1 if not, 3 if it cannot tell.",
        footer = {
            "Examples:",
            "  podledger fit -f examples/nightly-etl.yaml",
            "  helm template shop ./chart | podledger fit -n shop -f -",
            "  podledger fit -f job.yaml --reserve && kubectl apply -f job.yaml"
        })
public final class FitCommand extends QueryCommand {
    @Option(
            names = {"-f", "--filename"},
            paramLabel = "FILE",
            required = true,
            description = "Manifests, or what `helm template` prints; - is standard input.")
    private String file = "";

    @Option(names = "--reserve", description = "If it fits, hold the room until it is applied.")
    private boolean reserve;

    @Option(
            names = "--ttl",
            paramLabel = "TIME",
            description = "How long a reservation lasts at most, from 10s to 1h. Default: 2m")
    private @Nullable Duration ttl;

    @Option(names = "--create-namespace", description = "If the namespace does not exist, judge it as a new one.")
    private boolean createNamespace;

    @Option(
            names = "--harmless",
            paramLabel = "KIND",
            split = ",",
            description = "Kinds that you know to make no pods and no claims.")
    private List<String> harmless = new ArrayList<>();

    @Mixin
    private ValidateOption validate;

    public FitCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() {
        if (file.equals("-") && files.contains("-")) {
            throw Failure.badInput("only one of -f and --from can be standard input");
        } else if (reserve && !files.isEmpty()) {
            throw Failure.badInput("--reserve needs a server, not --from");
        } else if (ttl != null && !reserve) {
            throw Failure.badInput("--ttl needs --reserve");
        }
        var submitted = new SubmittedManifests(requireNonNullElse(namespace, "default"));
        reading.kinds.inputs(console, List.of(file)).get(0).readInto(submitted);
        List<Manifests.Entry> entries = FitRequest.all(submitted, file, namespace, validate.strict);
        String target = entries.get(0).object().meta().namespace();
        Map<String, String> asked = parameters(
                "ns",
                target,
                "validate",
                validate.strict ? null : "false",
                "ttl",
                ttl == null ? null : ttl.toSeconds() + "s");
        JsonNode answer = ask(asked, bodyOf(entries, target));
        print(answer, new FitText());
        return switch (answer.path("verdict").asText()) {
            case "fits" -> Exit.OK;
            case "does_not_fit" -> Exit.NEGATIVE;
            default -> Exit.CANNOT_TELL;
        };
    }

    /** Of other kinds only summaries are sent: the file may hold Secrets. */
    private byte[] bodyOf(List<Manifests.Entry> entries, String target) {
        var documents = new ArrayList<JsonNode>();
        entries.stream()
                .filter(entry -> !(entry.object().facts() instanceof OtherFacts)
                        || harmless.stream().noneMatch(entry.object().kind()::answersTo))
                .forEach(entry -> documents.add(entry.json()));
        if (createNamespace) {
            documents.add(
                    0, Json.tree(Map.of("apiVersion", "v1", "kind", "Namespace", "metadata", Map.of("name", target))));
        }
        return Json.write(documents.size() == 1 ? documents.get(0) : documents);
    }

    /** To exit with 1 for a namespace that is not there would say that it does not fit. */
    private JsonNode ask(Map<String, String> asked, byte[] body) {
        try {
            return reserve
                    ? server.backend(console).post(Route.RESERVE, asked, body)
                    : backend().fit(asked, body);
        } catch (Failure e) {
            throw e.cause() == Failure.Cause.NOT_FOUND
                    ? Failure.unavailable(e.getMessage()
                            + (reserve ? "" : "; for a namespace that is yet to be made, add --create-namespace"))
                    : e;
        }
    }
}
