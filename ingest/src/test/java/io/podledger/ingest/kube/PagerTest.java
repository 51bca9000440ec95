package io.podledger.ingest.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class PagerTest {
    private final List<String> steps = new CopyOnWriteArrayList<>();
    private final Pager pager = new Pager(query -> {
        steps.add(query);
        String page = query.contains("continue")
                ? "{\"metadata\":{},\"items\":[{\"name\":\"last\"}]}"
                : "{\"metadata\":{\"continue\":\"a=\"},\"items\":[{\"name\":\"first\"}]}";
        return CompletableFuture.completedFuture(new Reply(200, "", null, null, page.getBytes(UTF_8)));
    });

    @Test
    void shouldAskForEachPageOnceAndBeforeItHasParsedTheOneBefore() {
        read("");
        read("a=");

        assertThat(steps).containsExactly("limit=500", "limit=500&continue=a%3D", "first", "last");
    }

    @Test
    void shouldTakeNothingOfAnAbandonedListIntoTheNext() {
        read("");
        steps.clear();

        read("");

        assertThat(steps).containsExactly("limit=500", "limit=500&continue=a%3D", "first");
    }

    @Test
    void shouldAskAgainForAPageThatIsReadAgain() {
        read("");
        read("a=");
        steps.clear();

        read("a=");

        assertThat(steps).containsExactly("limit=500&continue=a%3D", "last");
    }

    private void read(String token) {
        pager.read(token, item -> steps.add(item.get("name").asText())).join();
    }
}
