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
import io.podledger.model.Failure;
import io.podledger.model.Json;
import java.time.Duration;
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
            "  podledger fit -f job.yaml --reserve && kubectl apply -f job.yaml"
        })
public final class FitCommand extends QueryCommand {
    @Option(
            names = {"-f", "--filename"},
            paramLabel = "FILE",
            required = true,
            description =
                    "Jobs, schedules, workloads, pods and claims, which are judged together; - is standard input.")
    private String file = "";

    @Option(names = "--reserve", description = "If it fits, hold the room until it is applied.")
    private boolean reserve;

    @Option(names = "--ttl", paramLabel = "TIME", description = "For how long at most, from 10s to 1h. Default: 2m")
    private @Nullable Duration ttl;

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
        var submitted = new SubmittedManifests();
        reading.kinds
                .inputs(console, List.of(file))
                .get(0)
                .readInto(submitted, requireNonNullElse(namespace, "default"));
        // Only these are sent: the file may hold Secrets beside them.
        List<Manifests.Entry> entries = FitRequest.all(submitted, file, namespace, validate.strict);
        byte[] body = Json.write(
                entries.size() == 1
                        ? entries.get(0).json()
                        : entries.stream().map(Manifests.Entry::json).toList());
        Map<String, String> asked = parameters(
                "ns",
                entries.get(0).object().meta().namespace(),
                "validate",
                validate.strict ? null : "false",
                "ttl",
                ttl == null ? null : ttl.toSeconds() + "s");
        JsonNode answer = reserve
                ? server.backend(console).post(Route.RESERVE, asked, body)
                : backend().fit(asked, body);
        print(answer, new FitText());
        return switch (answer.path("verdict").asText()) {
            case "fits" -> Exit.OK;
            case "does_not_fit" -> Exit.NEGATIVE;
            default -> Exit.CANNOT_TELL;
        };
    }
}
