package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.e2e.support.Broker;
import io.podledger.e2e.support.Browser;
import io.podledger.e2e.support.MostlyWaits;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.Wire;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The page stays open while what is behind it fails. */
@MostlyWaits
class PageFaultsIT {
    @Test
    void shouldMarkItsFiguresUntilTheConnectionTheInstanceAndKafkaAreBack() throws IOException {
        Path kafka = Shell.directory("kafka");
        int port = Shell.freePorts(1);
        var running = new ArrayList<Product>(List.of(Broker.start(kafka)));
        String flags = " --partitions 1 --bootstrap-server " + running.get(0).brokers();
        String serve = "serve --listen 127.0.0.1:" + port + " --data-dir " + Shell.directory("data") + flags;
        try (var browser = new Browser();
                var wire = new Wire(port)) {
            running.add(Product.start(serve));
            running.add(Product.start("ingest --demo --cluster one" + flags));
            browser.open("http://127.0.0.1:" + wire.port() + "/");
            browser.awaitText("#app", "live", "demo-search");
            running.add(Product.start("ingest --demo --cluster another" + flags));
            browser.awaitText("select[name=cluster]", "another");
            assertThat(browser.url()).contains("cluster=one");

            wire.silence();
            browser.find("select[name=cluster]").sendKeys("another");
            eventually(() -> assertThat(browser.texts("main").get(0))
                    .contains("The server has yet to answer")
                    .doesNotContain("demo-search"));
            browser.awaitText("#app", "Cluster another", "live", "demo-search");

            browser.script("window.whole = fetch; window.fetch = async () => new Response('{\"clusters\":[')");
            browser.awaitText("main", "answer was cut short", "demo-search");
            browser.script("window.fetch = whole");

            running.get(1).kill();
            browser.awaitText("main", "Not updating. The server cannot be reached.", "demo-search");
            running.add(Product.start(serve));
            browser.awaitText("#freshness", "live");

            running.get(0).signal("STOP");
            eventually(() -> assertThat(browser.texts("main.doubtful").toString())
                    .containsAnyOf("Stale.", "Not updating.")
                    .contains("demo-search"));
            running.get(0).signal("CONT");
            browser.awaitText("#freshness", "live");
            assertThat(browser.errors()).isEmpty();
        } finally {
            running.forEach(Product::close);
        }
    }
}
