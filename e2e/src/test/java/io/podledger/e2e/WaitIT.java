package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.TestKafka;
import java.io.IOException;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** Runs in two clusters of one installation, whose serve is restarted. */
class WaitIT {
    private static final String JOB =
            "{\"apiVersion\":\"batch/v1\",\"kind\":\"Job\",\"metadata\":{\"name\":\"nightly\",\"namespace\":\"etl\",\"uid\":\"%s\"},\"spec\":{\"template\":{\"spec\":{\"containers\":[{\"name\":\"c\"}]}}},\"status\":{\"conditions\":[%s]}}\n";

    @Test
    void shouldWaitAcrossARestartAndAnswerForAllClusters() throws IOException {
        String kafka = TestKafka.flags("wait.");
        String address = "127.0.0.1:" + Shell.freePorts(1);
        String serve = "serve " + kafka + " --listen " + address + " --data-dir " + Shell.directory("data");
        String server = " --server http://" + address;
        try (Product east = Product.launch("ingest --from - --cluster east " + kafka);
                Product west = Product.launch("ingest --from - --cluster west " + kafka)) {
            east.type(JOB.formatted("e", ""));
            west.type(JOB.formatted("w", "{\"type\":\"Failed\",\"status\":\"True\"}"));
            Product waiter;
            try (Product first = Product.start(serve)) {
                eventually(() -> assertThat(
                                Product.run("usage -n etl -o csv" + server).out())
                        .contains("east,", "west,"));
                waiter =
                        Product.launch(Product.command("wait job/nightly -n etl --cluster east --timeout 3m" + server));
                first.stop();
            }
            try (waiter) {
                eventually(() -> assertThat(waiter.log()).contains("still waiting"));
                east.type(JOB.formatted("e", "{\"type\":\"Complete\",\"status\":\"True\"}"));
                try (Product second = Product.start(serve)) {
                    assertThat(waiter.awaitExit()).as(waiter.log()).isZero();
                    assertThat(waiter.log()).contains("nightly", "succeeded");
                    assertThat(second.get("/v1/completions").findValuesAsText("cluster"))
                            .containsExactlyInAnyOrder("east", "west");
                    assertThat(Product.run("completions --group-by outcome -o json" + server)
                                    .json()
                                    .at("/total/failed")
                                    .asInt())
                            .isOne();
                    assertThat(Product.run("wait job/nightly -n etl --cluster west" + server)
                                    .exit())
                            .isOne();
                    assertThat(Product.run("wait job/weekly -n etl --cluster west" + server)
                                    .err())
                            .contains("there is no run of job/weekly");
                    String unseen =
                            "/v1/namespaces/etl/applications/Job/weekly/completion?cluster=west&uid=new&timeout=0s&askedAt=";
                    assertThat(second.get(unseen + Instant.now().minusSeconds(30))
                                    .has("completion"))
                            .as("its watch may lag")
                            .isFalse();
                    eventually(() -> assertThat(
                                    second.request(unseen + Instant.now().minusSeconds(120))
                                            .status())
                            .isEqualTo(404));
                }
            }
        }
    }
}
