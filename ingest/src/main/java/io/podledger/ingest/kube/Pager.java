package io.podledger.ingest.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.net.URLEncoder;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads lists a page at a time. It asks for the next as soon as it has the token, so the server works while it parses. */
final class Pager {
    private static final int PAGE_SIZE = 500;

    /** The metadata is missing unless the reply is a whole page. */
    record Page(Reply reply, JsonNode metadata) {}

    private record Asked(String token, CompletableFuture<Reply> reply) {}

    private final Function<String, CompletableFuture<Reply>> get;
    private volatile @Nullable Asked ahead;

    /** The function sends a request with that query. */
    Pager(Function<String, CompletableFuture<Reply>> get) {
        this.get = get;
    }

    /** One call at a time. The empty token begins a list. */
    CompletableFuture<Page> read(String token, Consumer<JsonNode> eachItem) {
        Asked asked = ahead;
        ahead = null;
        return (asked != null && asked.token.equals(token) ? asked : ask(token))
                .reply.thenApplyAsync(reply -> new Page(
                        reply,
                        reply.isOk()
                                ? ResponseParser.readList(reply.body(), this::askAhead, eachItem)
                                : MissingNode.getInstance()));
    }

    private void askAhead(JsonNode metadata) {
        String token = metadata.path("continue").asText();
        ahead = token.isEmpty() ? null : ask(token);
    }

    private Asked ask(String token) {
        return new Asked(
                token,
                get.apply("limit=" + PAGE_SIZE
                        + (token.isEmpty() ? "" : "&continue=" + URLEncoder.encode(token, UTF_8))));
    }
}
