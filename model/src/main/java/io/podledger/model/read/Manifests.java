package io.podledger.model.read;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import io.podledger.model.ProblemException;
import io.podledger.model.facts.KubeObject;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.util.Iterator;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Reads whatever kubectl prints or accepts: JSON or YAML; an object, a List, several documents, or watch events.
 * Objects are passed on as they are read, and kinds that are not ours are passed over.
 */
public final class Manifests {
    /**
     * An object of a kind that we know.
     *
     * @param json the whole manifest, secrets and all
     */
    public record Entry(KubeObject object, boolean deleted, JsonNode json) {}

    private static final int SNIFF = 4096;

    private final String source;
    private final String defaultNamespace;
    private final Consumer<Entry> each;
    private int documents;
    private int objects;

    private Manifests(String source, String defaultNamespace, Consumer<Entry> each) {
        this.source = source;
        this.defaultNamespace = defaultNamespace;
        this.each = each;
    }

    /**
     * Throws a Failure that names the source and the place, without quoting it, if the input is not manifests.
     *
     * @param source what to call the input in messages
     */
    public static void read(InputStream input, String source, String defaultNamespace, Consumer<Entry> each) {
        var manifests = new Manifests(source, defaultNamespace, each);
        try {
            manifests.parse(new BufferedReader(new UnicodeReader(input)));
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            throw manifests.failure(
                    at == null ? "is nested too deeply or too large" : "line " + at.getLineNr() + ": not valid JSON");
        } catch (MarkedYAMLException e) {
            // What follows a colon or a quote in the library's message is the user's text.
            String problem = String.valueOf(e.getProblem()).replaceAll("(?s)(:|, but| alias| tag).*", "");
            throw manifests.failure("line " + (e.getProblemMark().getLine() + 1) + ": not valid YAML: " + problem);
        } catch (YAMLException | CharacterCodingException e) {
            throw manifests.failure(
                    "is not YAML or JSON text in UTF-8 or UTF-16, or is beyond the limits on nesting and aliases");
        } catch (IOException e) {
            throw manifests.failure(Failure.rootMessage(e));
        }
        if (manifests.documents == 0) {
            throw manifests.failure("is empty");
        }
    }

    private void parse(BufferedReader reader) throws IOException {
        if (startsAsJson(reader)) {
            try (JsonParser parser = Json.MAPPER.createParser(reader)) {
                while (parser.nextToken() != null) {
                    document(Json.MAPPER.readTree(parser));
                }
            }
        } else {
            // Jackson's YAML parser does not resolve anchors, which kubectl does.
            var options = new LoaderOptions();
            options.setCodePointLimit(Integer.MAX_VALUE);
            Iterator<Object> loaded =
                    new Yaml(new SafeConstructor(options)).loadAll(reader).iterator();
            while (loaded.hasNext()) {
                next(loaded).map(YamlTrees::toJson).ifPresent(this::document);
            }
        }
    }

    private static Optional<Object> next(Iterator<Object> documents) {
        try {
            return Optional.ofNullable(documents.next());
        } catch (IllegalArgumentException | ClassCastException e) {
            // A value that does not fit its tag, such as !!int.
            throw new YAMLException(e);
        }
    }

    // YAML's flow style also opens with a brace, but seldom with a quoted key after it.
    private static boolean startsAsJson(BufferedReader reader) throws IOException {
        reader.mark(SNIFF);
        var start = new StringBuilder();
        for (int i = 0, c = 0; i < SNIFF && c >= 0 && start.length() < 2; i++) {
            c = reader.read();
            if (c >= 0 && !Character.isWhitespace(c)) {
                start.append((char) c);
            }
        }
        reader.reset();
        return Set.of("{\"", "{}", "[{").contains(start.toString());
    }

    private void document(JsonNode document) {
        documents++;
        if (document.isArray()) {
            document.forEach(item -> object(item, false));
        } else if (document.has("object") && document.has("type") && !document.has("metadata")) {
            switch (document.path("type").asText()) {
                case "ADDED", "MODIFIED" -> object(document.path("object"), false);
                case "DELETED" -> object(document.path("object"), true);
                case "BOOKMARK" -> {}
                default -> throw failure("document " + documents + ": the watch broke off here");
            }
        } else {
            object(document, false);
        }
    }

    private void object(JsonNode json, boolean deleted) {
        String kind = json.path("kind").asText();
        if (kind.endsWith("List") && json.has("items")) {
            for (JsonNode item : json.path("items")) {
                // The API server leaves the kind out of a typed list's items.
                if (item instanceof ObjectNode bare && !bare.has("kind") && !kind.equals("List")) {
                    bare.put("kind", kind.substring(0, kind.length() - "List".length()));
                    bare.set("apiVersion", json.get("apiVersion"));
                }
                object(item, deleted);
            }
            return;
        }
        objects++;
        if (kind.isEmpty() || !json.path("apiVersion").isTextual()) {
            throw failure("object " + objects + " is not a Kubernetes object: it needs apiVersion and kind");
        }
        Kind.of(json).ifPresent(known -> each.accept(new Entry(read(known, json), deleted, json)));
    }

    private KubeObject read(Kind kind, JsonNode json) {
        if (json.path("metadata") instanceof ObjectNode metadata
                && !metadata.hasNonNull("name")
                && metadata.hasNonNull("generateName")) {
            // As on the API server, each such manifest makes an object of its own.
            metadata.put(
                    "name",
                    metadata.path("generateName").asText()
                            + String.format(Locale.ROOT, "%05x", (source + objects).hashCode() & 0xfffff));
        }
        try {
            return kind.read(json, defaultNamespace);
        } catch (ProblemException e) {
            throw failure("object " + objects + " (" + kind.groupKind().kind() + "): " + e.problem());
        }
    }

    private Failure failure(String what) {
        return Failure.badInput(source + (what.startsWith("is ") ? " " : ": ") + what);
    }
}
