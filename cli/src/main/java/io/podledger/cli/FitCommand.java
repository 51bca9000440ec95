package io.podledger.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.FitRequest;
import io.podledger.cli.render.FitText;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import io.podledger.model.read.Manifests;
import io.podledger.model.read.internal.Submitted;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "fit",
        description = "Say whether a manifest's pods would be admitted. Exits 0 if so, 1 if not, 3 if it cannot tell.",
        footer = {"Example:", "  podledger fit -f examples/nightly-etl.yaml"})
final class FitCommand extends QueryCommand {
    @Option(
            names = {"-f", "--filename"},
            paramLabel = "FILE",
            required = true,
            description = "The manifest of a job, a schedule, a workload or a pod; - is standard input.")
    private String file = "";

    FitCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() {
        if (file.equals("-") && files.contains("-")) {
            throw Failure.badInput("only one of -f and --from can be standard input");
        }
        var submitted = new Submitted();
        reading.kinds
                .inputs(console, List.of(file))
                .get(0)
                .readInto(submitted, requireNonNullElse(namespace, "default"));
        // Only the candidate is sent: the file may hold Secrets beside it.
        Manifests.Entry candidate = FitRequest.only(submitted.entries(), file, namespace);
        JsonNode answer =
                backend().fit(parameters("ns", candidate.object().meta().namespace()), Json.write(candidate.json()));
        print(answer, new FitText());
        return switch (answer.path("verdict").asText()) {
            case "fits" -> Exit.OK;
            case "does_not_fit" -> Exit.NEGATIVE;
            default -> Exit.CANNOT_TELL;
        };
    }
}
