package io.podledger.writeback;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.podledger.model.Json;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One call that changes the cluster. It can name only a VPA's status or a checkpoint.
 *
 * @param body absent for a deletion
 */
public record Write(
        Action action,
        String namespace,
        String name,
        @Nullable JsonNode body) {
    public enum Action {
        PATCH_STATUS,
        CREATE_CHECKPOINT,
        PATCH_CHECKPOINT,
        DELETE_CHECKPOINT;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    /** It carries the version that was read, so the API server refuses it if the object has changed since. */
    static Write patch(Action action, JsonNode object, JsonNode status) {
        ArrayNode patch = Json.MAPPER.createArrayNode();
        patch.addObject()
                .put("op", "replace")
                .put("path", "/metadata/resourceVersion")
                .set("value", object.at("/metadata/resourceVersion"));
        patch.addObject().put("op", "add").put("path", "/status").set("value", status);
        return of(action, object, patch);
    }

    static Write of(Action action, JsonNode object, @Nullable JsonNode body) {
        return new Write(
                action,
                object.at("/metadata/namespace").asText(),
                object.at("/metadata/name").asText(),
                body);
    }

    @Override
    public String toString() {
        return action + " " + namespace + "/" + name;
    }
}
