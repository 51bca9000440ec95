package io.podledger.cli.topics;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.table.Column;
import io.podledger.api.table.Table;
import io.podledger.cli.render.View;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Collectors;

/** The topics and ACLs to ask for. CSV has the topics. */
public final class KafkaNeedsView implements View {

    @Override
    public void print(JsonNode answer, PrintWriter out) {
        out.println(
                "Each topic has " + answer.at("/topics/0/partitions") + " partitions, and that count is permanent.");
        out.println();
        // A table would cut the settings short.
        for (JsonNode topic : answer.get("topics")) {
            out.println(topic.get("name").asText() + System.lineSeparator() + "    " + settings(topic));
        }
        out.println();
        new Table(
                        List.of(
                                Column.text("user", "user"),
                                Column.text("resource", "type"),
                                Column.computed(
                                        "name",
                                        "name",
                                        acl -> acl.get("name").asText()
                                                + (acl.get("prefixed").asBoolean() ? "*" : "")),
                                Column.computed(
                                        "operations",
                                        "operations",
                                        acl -> acl.get("operations")
                                                .valueStream()
                                                .map(JsonNode::asText)
                                                .collect(Collectors.joining(", ")))),
                        answer.get("acls"))
                .print(out);
    }

    @Override
    public Table csv(JsonNode answer) {
        return new Table(
                List.of(
                        Column.text("name", "name"),
                        Column.text("partitions", "partitions"),
                        Column.text("replicas", "replicas"),
                        Column.computed("config", "config", KafkaNeedsView::settings)),
                answer.get("topics"));
    }

    private static String settings(JsonNode topic) {
        return topic.get("config")
                .propertyStream()
                .map(setting -> setting.getKey() + "=" + setting.getValue().asText())
                .collect(Collectors.joining(" "));
    }
}
