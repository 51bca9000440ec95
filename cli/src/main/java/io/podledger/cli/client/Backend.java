package io.podledger.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.aggregate.query.Paging;
import io.podledger.api.route.Route;
import io.podledger.model.Json;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Answers as the API does. */
public interface Backend {
    JsonNode get(Route route, Map<String, String> parameters);

    JsonNode fit(Map<String, String> parameters, byte[] manifest);

    /** Follows the pages of a list, until it has {@code most} items. */
    default JsonNode list(Route route, Map<String, String> parameters, int most) {
        var asked = new HashMap<>(parameters);
        ArrayNode items = Json.MAPPER.createArrayNode();
        JsonNode freshness = MissingNode.getInstance();
        while (true) {
            asked.put("limit", String.valueOf(Math.min(most - items.size(), Paging.MAX_LIMIT)));
            var page = (ObjectNode) get(route, asked);
            page.path("items").forEach(items::add);
            // The first page is the oldest, unless a later one is worse.
            if (freshness.isMissingNode() || page.at("/freshness/stale").asBoolean()) {
                freshness = page.path("freshness");
            }
            if (!page.has("continue") || items.size() >= most) {
                page.set("items", items);
                return page.set("freshness", freshness);
            }
            asked.put("continue", page.get("continue").asText());
            // A window such as "1h" would move on between pages.
            Stream.of("since", "until")
                    .filter(page::has)
                    .forEach(end -> asked.put(end, page.get(end).asText()));
        }
    }
}
