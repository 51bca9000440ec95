package io.podledger.ingest.kube;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.client.Config;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.podledger.kinds.reader.Messages;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClockSkewTest {
    @ParameterizedTest
    @CsvSource({"600,ahead of", "-600,behind"})
    void shouldRefuseToStampEventsWithAWrongClock(int seconds, String direction) throws IOException {
        var server =
                com.sun.net.httpserver.HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        server.start();
        try {
            Config config = Config.empty();
            config.setMasterUrl("http://127.0.0.1:" + server.getAddress().getPort() + "/");
            Clock wrong = Clock.offset(Clock.systemUTC(), Duration.ofSeconds(seconds));
            assertThatThrownBy(() -> new KubernetesFeed(
                            new Kubeconfig(config, "c"),
                            "c",
                            null,
                            wrong,
                            new SimpleMeterRegistry(),
                            List.of(),
                            Messages.SUMMARY))
                    .hasMessageContaining(" s " + direction + " the API server's");
        } finally {
            server.stop(0);
        }
    }
}
