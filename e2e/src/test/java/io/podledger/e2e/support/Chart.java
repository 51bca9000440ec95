package io.podledger.e2e.support;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** The Helm chart, rendered. */
public record Chart(String yaml) {
    public static final String PATH = "../deploy/helm/podledger";

    public static Shell.Result helm(String arguments) {
        Needs.program("version", "helm");
        // The chart needs no cluster, and helm must not go looking for one.
        return Shell.run("", List.of("sh", "-c", "KUBECONFIG=/dev/null helm " + arguments));
    }

    public static Chart render(String namespace, String values) {
        return new Chart(helm("template books " + PATH + " --kube-version 1.34.0 -n " + namespace + " --set " + values)
                .output());
    }

    /** The command line of a part's container. */
    public String arguments(String part) throws IOException {
        return objects().stream()
                .map(object -> object.at("/spec/template/spec/containers/0"))
                .filter(container -> container.path("name").asText().equals(part))
                .flatMap(container -> container.get("args").valueStream())
                .map(JsonNode::asText)
                .collect(Collectors.joining(" "));
    }

    public JsonNode object(String kind, String part) throws IOException {
        return objects().stream()
                .filter(object -> object.path("kind").asText().equals(kind)
                        && object.at("/metadata/name").asText().equals("books-" + part))
                .findFirst()
                .orElseThrow();
    }

    public List<JsonNode> objects() throws IOException {
        try (var documents = new YAMLMapper().readerFor(JsonNode.class).<JsonNode>readValues(yaml)) {
            return documents.readAll().stream().filter(Objects::nonNull).toList();
        }
    }
}
