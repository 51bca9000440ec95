package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podledger.e2e.support.Browser;
import io.podledger.e2e.support.PlayedIngest;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.SigningProxy;
import io.podledger.e2e.support.TestKafka;
import io.podledger.kafka.topics.TopicSetup;
import io.podledger.model.GroupKind;
import io.podledger.model.event.Event;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The page in Chromium, with tokens on. Beside the demo is a cluster of 10,000 namespaces that the test plays. */
class PageIT {
    private static final String ADMIN = "admin-0123456789abcdef";
    private static final String TENANT = "tenant-0123456789abcdef";
    private static final String MARKUP = "<img src=x onerror=alert(1)><b>bold</b>";

    private static Path tokens;
    private static Browser browser;
    private static Product up;
    private static KafkaProducer<String, byte[]> producer;
    private static PlayedIngest played;

    @BeforeAll
    static void start() throws IOException {
        browser = new Browser();
        tokens = Files.writeString(
                Shell.directory("tokens").resolve("tokens"), ADMIN + " *\n" + TENANT + " demo/demo-ml\n");
        up = Product.start("up --demo --token-file " + tokens + " " + TestKafka.flags("page."));
        producer = new KafkaProducer<>(TestKafka.client(), new StringSerializer(), new ByteArraySerializer());
        played = new PlayedIngest(PlayedIngest.to(producer), "page.", TopicSetup.DEFAULT_PARTITIONS);
        IntStream.range(0, 10_000)
                .forEach(i -> played.play("{'apiVersion':'v1','kind':'Namespace','metadata':{'name':'ns-%d'}}", i));
        for (int i : new int[] {7, 42, 9000}) {
            played.play(
                    "{'apiVersion':'v1','kind':'ResourceQuota','metadata':{'name':'q','namespace':'ns-%d'},'spec':{'hard':{'cpu':10}}}",
                    i);
        }
        pod("ns-7", "a", 2);
        pod("ns-42", "a", 9);
        pod("ns-9000", "a", 5);
    }

    @AfterAll
    static void stop() {
        Optional.ofNullable(browser).ifPresent(Browser::close);
        Optional.ofNullable(producer).ifPresent(KafkaProducer::close);
        Optional.ofNullable(up).ifPresent(Product::close);
    }

    @AfterEach
    void expectNoError() {
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void shouldAskForATokenAndShowOnlyWhatItIsFor() throws IOException {
        open("#/", null);
        browser.find("input[name=token]").sendKeys("wrong-0123456789abcdef", Keys.ENTER);
        browser.awaitText("main", "That token is not valid here");
        browser.screenshot("sign-in");
        browser.find("input[name=token]").clear();
        browser.find("input[name=token]").sendKeys(TENANT, Keys.ENTER);
        eventually(() -> assertThat(browser.texts("#namespaces tbody a")).containsExactly("demo-ml"));
        assertThat(browser.url()).doesNotContain(TENANT);

        browser.open(up.url() + "/#/namespaces/demo-shop");
        browser.awaitText("main", "Not for this token");
        browser.find("#sign-out").click();
        browser.awaitText("h1", "Sign in");
    }

    @Test
    void shouldWorkBehindAProxyThatSignsPeopleIn() throws IOException {
        try (var proxy = new SigningProxy(up.url(), TENANT)) {
            browser.open(proxy.url());
            eventually(() -> assertThat(browser.texts("#namespaces tbody a")).containsExactly("demo-ml"));

            proxy.endSession();
            browser.awaitText("main", "Your session has ended");
            browser.find("#signed-out button").click();

            eventually(() -> assertThat(browser.texts("#namespaces tbody a")).containsExactly("demo-ml"));
            open("#/", null);
        }
    }

    @Test
    void shouldRankAndSearchTenThousandNamespacesByKeyboard() {
        open("#/?cluster=c", ADMIN);
        browser.awaitText("#namespaces", "ns-42 90% of 10 cpu", "ns-9000 50%");
        assertThat(browser.texts("#namespaces tbody a")).hasSize(50).startsWith("ns-42", "ns-9000", "ns-7", "ns-0");

        browser.awaitText(".count", "50 of 10,00");
        browser.type("/", "900");
        eventually(() ->
                assertThat(browser.texts("#namespaces tbody a")).hasSize(20).startsWith("ns-9000"));
        browser.type("0");
        eventually(() -> assertThat(browser.texts("#namespaces tbody a")).containsExactly("ns-9000"));
        assertThat(browser.url()).endsWith("search=9000");
        browser.awaitText(".count", "1 in all");

        // Past the four headings that sort.
        browser.type(Keys.TAB, Keys.TAB, Keys.TAB, Keys.TAB, Keys.TAB, Keys.ENTER);
        browser.awaitText("#quotas", "q cpu 50% 5 0 5 10");
        assertThat(browser.script("return document.activeElement.textContent")).isEqualTo("ns-9000");
        browser.back();
        eventually(() -> assertThat(browser.texts("#namespaces tbody a")).containsExactly("ns-9000"));
    }

    @Test
    void shouldUpdateInPlaceAndSayWhenItCannot() throws IOException {
        pod("ns-1", "a", 1);
        open("#/namespaces/ns-1/Pod/a?cluster=c", ADMIN);
        browser.awaitText("#figures", "cpu held 1");
        // The played cluster's clock is in the past.
        browser.awaitText(
                "#alerts",
                "Stale. These are the last figures known. Cluster c was last heard from at 2026-03-01 01:00");
        browser.find("main summary").sendKeys(Keys.ENTER);

        pod("ns-1", "a", 3);
        browser.awaitText("details[open]", "charge what quota counts 3");
        assertThat(browser.script("return document.activeElement.tagName")).isEqualTo("SUMMARY");

        browser.setOffline(true);
        browser.awaitText("#alerts", "Not updating. The server cannot be reached.");
        browser.awaitText("#figures", "cpu held 3");
        browser.screenshot("not-updating");
        browser.setOffline(false);
        browser.awaitText("#freshness", "stale");
    }

    @Test
    void shouldShowAPastInstant() {
        played.pass(Duration.ofSeconds(2));
        pod("ns-2", "a", 4);
        played.pass(Duration.ofSeconds(2));
        Instant then = played.now();
        played.pass(Duration.ofSeconds(2));
        pod("ns-2", "a", 1);
        played.pass(Event.HEARTBEAT_INTERVAL);
        open("#/namespaces/ns-2?cluster=c", ADMIN);
        browser.awaitText("#figures", "cpu held 1");

        browser.enterTime(
                "at",
                then.atZone(ZoneId.of("Europe/Berlin"))
                        .toLocalDateTime()
                        .truncatedTo(ChronoUnit.SECONDS)
                        .toString());

        browser.awaitText("#figures", "cpu held 4");
        browser.find("#applications tbody a").click();
        browser.awaitText("main", "cpu held 4", "How it adds up");
        browser.find("#now").click();
        browser.awaitText("#figures", "cpu held 1");

        browser.open(up.url() + "/#/namespaces/ns-2?cluster=c&at=2020-01-01T00:00:00Z");
        browser.awaitText("main", "Not on record", "begin at 2026-03-01");
    }

    @Test
    void shouldKeepTheClustersTextAsText() {
        played.play("""
            {'apiVersion':'sparkoperator.k8s.io/v1beta2','kind':'SparkApplication','metadata':{'name':'<i>#?&%%2F','namespace':'ns-3'},
             'spec':{},'status':{'applicationState':{'state':'FAILED','errorMessage':'%s'}}}""", "<b>bold</b><img src>");
        played.pass(Duration.ofSeconds(1));
        open("#/namespaces/ns-3?cluster=c", ADMIN);
        browser.awaitText("#completions", "<b>bold</b><img src>");
        browser.find("#applications tbody a").click();
        browser.awaitText("h1", "<i>#?&%2F");

        browser.open(up.url() + "/#/?cluster=c&search=" + URLEncoder.encode(MARKUP, UTF_8));
        browser.awaitText("#namespaces", MARKUP);
        assertThat(browser.texts("main img, main i")).isEmpty();
        assertThatThrownBy(() -> browser.script("document.body.innerHTML = arguments[0]", MARKUP))
                .hasMessageContaining("TrustedHTML");
        assertThat(browser.errors()).isNotEmpty();
        assertThat(up.request("/")
                        .headers()
                        .firstValue("Content-Security-Policy")
                        .orElseThrow())
                .startsWith("default-src 'none'")
                .doesNotContain("unsafe");
        assertThat(up.request("/page/..%2Flogback.xml").status()).isBetween(400, 404);
    }

    @Test
    void shouldSayWhetherAPastedManifestFits() throws IOException {
        open("#/namespaces/ns-42?cluster=c", ADMIN);
        browser.find(".heading a.button").click();
        String job =
                "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, resources: {requests: {cpu: %s}}}]}}";
        // The played cluster is stale, so there is no verdict, but only what is known.
        Map.of(
                        "0.5",
                        "Cannot tell. The books are stale; by what is known, it needs 0.5 cpu",
                        "2",
                        "it needs 2 cpu in quota q, which has 1 of 10 free",
                        "lots",
                        "line 1: spec.containers[0]")
                .forEach((cores, answer) -> {
                    browser.script("arguments[0].value = arguments[1]", browser.find("textarea"), job.formatted(cores));
                    browser.find("textarea").sendKeys(Keys.chord(Keys.CONTROL, Keys.ENTER));
                    browser.awaitText("#answer", answer);
                });

        open("#/fit?cluster=demo&namespace=demo-analytics", ADMIN);
        browser.script(
                "arguments[0].value = arguments[1]",
                browser.find("textarea"),
                Files.readString(Path.of("../examples/nightly-etl.yaml")));
        browser.find("#question button").click();
        browser.awaitText("#answer", "with 3 executors", "At its maximum, it does not fit with 20 executors");
        browser.screenshot("fit");
    }

    @Test
    void shouldDownloadTheReportThatTheCommandPrints() throws IOException {
        Instant until = Instant.now().minus(Duration.ofHours(1)).truncatedTo(ChronoUnit.HOURS);
        Instant since = until.minus(Duration.ofDays(2));
        open("#/report?cluster=demo&groupBy=team&since=" + since + "&until=" + until, ADMIN);
        // Two pods of two cores and 12 GiB, and three of two cores and 4 GiB, for 48 hours.
        browser.awaitText("#report", "platform 480.000 1,728.000");
        browser.awaitText("main", "core-hours fall in 1 blind interval");
        browser.screenshot("report");
        browser.find(".heading button").click();

        assertThat(browser.downloaded())
                .contains(",platform,")
                .isEqualTo(Product.run(
                                "report -o csv --cluster demo --group-by team --since %s --until %s --token %s --server %s"
                                        .formatted(since, until, ADMIN, up.url()))
                        .output());
    }

    @Test
    void shouldHaveSomethingInEveryViewOfTheDemoInLightAndDark() throws IOException {
        var backgrounds = new HashSet<>();
        for (String scheme : List.of("dark", "light")) {
            browser.prefer(scheme);
            open("#/?cluster=demo", ADMIN);
            browser.awaitText("#app", "simulated", "live", "demo-search 88% of 54Gi memory");
            backgrounds.add(browser.script("return getComputedStyle(document.body).backgroundColor"));
            browser.screenshot("overview-" + scheme);

            browser.find("a[href*='demo-analytics']").click();
            browser.awaitText(
                    "main", "recurring 13", "compute memory", "Shaded: 1 blind interval", "sessionize", "succeeded");
            browser.find("history-chart canvas");
            browser.screenshot("namespace-" + scheme);
        }
        assertThat(backgrounds).hasSize(2);

        browser.find("history-chart .u-over").click();
        browser.awaitText("#app", "Back to now", "compute memory");
        assertThat(browser.url()).contains("at=");
        browser.screenshot("past");

        open("#/namespaces/demo-analytics/ScheduledSparkApplication/sessionize?cluster=demo", ADMIN);
        browser.awaitText("#advice", "--type merge -p '{\"spec\":{\"template\":{\"driver\"", "samples over 2d");
        open("#/namespaces/demo-search/Deployment.apps/indexer?cluster=demo", ADMIN);
        browser.find("main summary").click();
        browser.awaitText("main", "indexer app container 4 16Gi", "LEARNED FROM");
        browser.screenshot("application");
        open("#/status", ADMIN);
        browser.awaitText("#cluster-demo", "Pod live", "BLIND FROM");

        browser.resize(390, 800);
        open("#/namespaces/demo-analytics?cluster=demo", ADMIN);
        browser.find("history-chart canvas");
        browser.screenshot("phone");
        Object sideways = browser.script("return document.documentElement.scrollWidth > innerWidth");
        browser.resize(1360, 860);
        assertThat(sideways).as("the page scrolls sideways").isEqualTo(false);
    }

    @Test
    void shouldShowTreesFromTheTopAndWhatIsWaiting() throws IOException {
        open("#/namespaces/demo-research?cluster=demo", ADMIN);
        // Up to four Jobs of two cores wait in the queue beside it.
        eventually(() -> assertThat(browser.texts("#figures").toString())
                .containsPattern("cpu held \\d+ committed \\d+ waiting (32|34|36|38|40) "));
        browser.awaitText("#applications", "finetune PyTorchJob Suspended large-jobs 0 0 32", "weather JobSet Running");
        assertThat(browser.texts("#applications tbody a")).noneMatch(name -> name.contains("shard"));
        browser.screenshot("trees");

        browser.find("#applications a[href*=weather]").click();
        browser.awaitText("#figures", "cpu held 8");
        eventually(() ->
                assertThat(browser.texts("#children tbody a")).containsExactly("weather-shard-0", "weather-shard-1"));
        browser.screenshot("parent");
        browser.find("#children tbody a").click();
        browser.awaitText("main", "from weather", "cpu held 4");
    }

    @Test
    void shouldSayWhoIsRefusedAndWhoIsInItsWay() throws IOException {
        open("#/namespaces/demo-builds?cluster=demo", ADMIN);
        browser.awaitText(
                "#refused",
                "release-build Job 2 cpu in compute 4 3",
                "runners Deployment platform 3d 6",
                "old-importer Pod shop 3d 3 3 CrashLoopBackOff");
        browser.awaitText("#figures", "storage held 200Gi");
        browser.screenshot("refused");
    }

    @Test
    void shouldShowWhatTheNodesCostAndWhoPays() throws IOException {
        open("#/?cluster=demo", ADMIN);
        browser.awaitText(
                "#capacity", "cpu allocatable 256", "nvidia.com/gpu allocatable 6", "an hour of 14 nodes €15.73");

        browser.find("nav a[href*=cost]").click();
        browser.awaitText("#months", "This month so far €");
        browser.awaitText("#cost", "ml €", "idle €", "Prices: sha256:");
        assertThat(browser.texts("#cost rect.idle")).hasSizeBetween(3, 5);
        browser.screenshot("cost");
        browser.find("#cost a[href*='team=ml']").click();
        browser.awaitText("#report", "model-server", "€");
        assertThat(browser.texts("#report tbody td:first-child")).containsOnly("demo-ml", "Total of all rows");

        open("#/cost", TENANT);
        eventually(() -> assertThat(browser.texts("#cost tbody td:first-child")).containsExactly("ml"));
    }

    @Test
    void shouldShowHowEachTeamFaresAndLeadToARunsWait() throws IOException {
        open("#/namespaces/demo-research?cluster=demo", ADMIN);
        browser.awaitText("#queues", "gpus gpu-32 nvidia.com/gpu 1");

        browser.find("nav a[href*=teams]").click();
        browser.awaitText("#waits", "research", "analytics");
        browser.awaitText("#use", "shop", "%");
        browser.awaitText("#peaks", "platform");
        browser.screenshot("teams");
        browser.find("#waits a[href*='team=research']").click();
        browser.awaitText("#runs", "tune-");
        browser.find("#runs tbody a").click();
        browser.awaitText("#run", "Waited", "Disruptions");
    }

    @Test
    void shouldPutTheTightResourceFirstAndShowFiguresThatAddUp() {
        played.play(
                "{'apiVersion':'v1','kind':'ResourceQuota','metadata':{'name':'q','namespace':'%s'},'spec':{'hard':{'limits.memory':'60Gi'}}}",
                "ns-5");
        String pod =
                "{'apiVersion':'v1','kind':'Pod','metadata':{'namespace':'ns-5','name':'%s'},'spec':{'containers':[{'name':'c','resources':{'requests':{'cpu':%d,'memory':'256Mi'},'limits':{'memory':'%s'}}}]}}";
        played.play(pod, "busy", 9, "1408Mi");
        played.play(pod, "greedy", 0, "57Gi");
        played.pass(Duration.ofSeconds(1));

        open("#/namespaces/ns-5?cluster=c", ADMIN);

        browser.awaitText("#applications", "LIMITS.MEMORY", "greedy Pod Pending 1 57Gi", "busy Pod Pending 1 1.375Gi");
        assertThat(browser.texts("#applications tbody a")).containsExactly("greedy", "busy");
        browser.awaitText("#quotas", "58.375Gi 0 1.625Gi 60Gi");
        played.removeAsLastSeen(GroupKind.QUOTA, "ns-5", "q");
        played.pass(Duration.ofSeconds(1));
        open("#/namespaces/ns-5?cluster=c&at=" + played.now().minusMillis(500), ADMIN);
        browser.awaitText("#changes", "q ResourceQuota ended -60Gi limits.memory", "busy Pod started +9 +0.25Gi");
    }

    @Test
    void shouldSearchSortAndCountAThousandApplicationsAndComeBackToTheSamePlace() {
        for (int i = 0; i < 1000; i++) {
            played.play(
                    "{'apiVersion':'v1','kind':'Pod','metadata':{'namespace':'ns-6','name':'p%d'},'spec':{'containers':[{'name':'c','resources':{'requests':{'cpu':'%dm','nvidia.com/gpu':%d}}}]}}",
                    i, i + 1, i == 3 ? 2 : 0);
        }
        played.pass(Duration.ofSeconds(1));
        open("#/namespaces/ns-6?cluster=c", ADMIN);
        browser.awaitText("#applications", "50 of 1,000", "GPU");

        browser.find("#applications th a[href$=gpu]").click();
        eventually(() -> assertThat(browser.texts("#applications tbody a")).startsWith("p3", "p999"));
        browser.find("#applications tbody tr:last-child a").click();
        browser.awaitText("h1", "p951");
        browser.back();
        browser.awaitText("#applications", "50 of 1,000");
        assertThat(((Number) browser.script("return scrollY")).intValue()).isGreaterThan(1000);
        browser.type("/", "p99");
        browser.awaitText("#applications", "11 in all, among 1,000");
        assertThat(browser.url()).contains("applications.sort=-gpu", "applications.find=p99");
    }

    @Test
    void shouldGiveEachRunAPageAndHideNoFailure() throws IOException {
        for (int i = 0; i < 12; i++) {
            played.play(
                    "{'apiVersion':'sparkoperator.k8s.io/v1beta2','kind':'SparkApplication','metadata':{'name':'run%d','namespace':'ns-8'},'spec':{},'status':{'applicationState':{'state':'%s','errorMessage':'no such table'}}}",
                    i, i == 0 ? "FAILED" : "COMPLETED");
            played.pass(Duration.ofSeconds(1));
        }
        open("#/namespaces/ns-8?cluster=c", ADMIN);
        eventually(() -> assertThat(browser.texts("#completions tbody a")).startsWith("run0", "run11"));
        browser.find("#completions tbody a").click();
        browser.awaitText("main", "run0 failed", "no such table");

        open("#/runs?cluster=demo&outcome=failed&team=analytics&since=3d", ADMIN);
        eventually(() -> assertThat(browser.texts("#runs .badge")).isNotEmpty().containsOnly("failed"));
        browser.screenshot("runs");
        browser.find("#runs tbody a").click();
        browser.awaitText("#figures", "core-hours", "€");
        browser.screenshot("run");
    }

    @Test
    void shouldSayWhatIsWrongWithATimeInTheReadersZone() {
        open("#/namespaces/ns-2?cluster=c", ADMIN);
        browser.enterTime("at", "2026-02-01 3:12");
        browser.awaitText("main", "Not on record", "begin at 2026-03-01 01:00:00.");
        assertThat(browser.url()).contains("at=2026-02-01T02%3A12");
        open("#/?cluster=c&at=2099-01-01T00:00:00Z", ADMIN);
        browser.awaitText("#freshness", "future");
        open("#/?cluster=c&at=soon", ADMIN);
        browser.awaitText("h1", "Not understood");
        open("#/namespaces/a%20b?cluster=c", ADMIN);
        browser.awaitText("main", "Namespace must be");
    }

    @Test
    void shouldKeepTheClusterInTheAddressAndHoldEachViewToItsToken() throws IOException {
        open("#/namespaces/ns-7", ADMIN);
        browser.awaitText("#figures", "cpu held 2");
        assertThat(browser.url()).contains("cluster=c");
        assertThat(browser.find(".heading a[href*=report]").getDomAttribute("href"))
                .contains("cluster=c", "groupBy=tree");

        String all = Files.readString(tokens);
        Files.writeString(tokens, all + "guest-0123456789abcdef demo/demo-shop\n");
        eventually(() -> assertThat(Product.run("status --token guest-0123456789abcdef --server " + up.url())
                        .out())
                .contains("demo"));
        open("#/?cluster=c", null);
        browser.find("input[name=token]").sendKeys("Bearer guest-0123456789abcdef", Keys.ENTER);
        browser.find("#clusters a").click();
        browser.find("nav a[href*=report]").click();
        browser.awaitText("#report", "demo-shop");
        Files.writeString(tokens, all + "guest-0123456789abcdef demo/gone\n");
        browser.awaitText("#report", "nothing was held. The rest is not known");
        browser.find(".brand").click();
        browser.awaitText("#namespaces", "None of the namespaces that this token is for");
    }

    @Test
    void shouldWarnOfAStaleClusterInItsReportAndInTheStatus() throws IOException {
        open("#/report?cluster=c&since=2026-03-01", ADMIN);
        browser.awaitText("#alerts", "Stale. Cluster c was last heard from");
        open("#/status?cluster=demo", ADMIN);
        browser.awaitText("#freshness", "stale");
        browser.awaitText(
                "#cluster-c", "Its ingester is not being heard", "Pod stale silent", "watches all namespaces");
        browser.awaitText("#cluster-demo", " more");
        browser.screenshot("status");
    }

    @Test
    void shouldKeepAManifestAndDropItsVerdictOnceItIsEdited() {
        open("#/fit?cluster=demo", ADMIN);
        browser.find("textarea")
                .sendKeys(
                        "{apiVersion: v1, kind: Pod, metadata: {name: p, namespace: demo-sandbox}, spec: {containers: [{name: c}]}}");
        browser.find("nav a[href*=status]").click();
        browser.awaitText("h1", "Status");
        browser.back();
        browser.find("#question button").click();
        browser.awaitText("#answer", "It fits");
        browser.find("textarea").sendKeys(" ");
        browser.awaitText("#answer", "Asking changes nothing");
    }

    @Test
    void shouldDownloadOnlyWhatIsShownAndForgetAFailureAfterASuccess() throws IOException {
        open(
                "#/report?cluster=demo&namespace=demo-observability&since=1h&until=2099-01-01&zone=Pacific/Kiritimati",
                ADMIN);
        String coreHours = browser.find("#report tbody tr:last-child td[data-title=Core-hours]")
                .getText();
        browser.setOffline(true);
        browser.find(".heading button").click();
        browser.awaitText("main", "The download failed");
        browser.setOffline(false);
        browser.find(".heading button").click();

        String[] line = browser.downloaded().lines().toList().get(1).split(",", -1);
        assertThat(new BigDecimal(line[12]).setScale(3, RoundingMode.HALF_UP)).hasToString(coreHours);
        assertThat(line).contains("simulated");
        assertThat(browser.lastDownload())
                .endsWith(Instant.parse(line[1])
                                .atZone(ZoneId.of("Pacific/Kiritimati"))
                                .toLocalDate() + ".csv");
        eventually(() -> assertThat(browser.texts("main").get(0)).doesNotContain("download failed"));
    }

    @Test
    void shouldListAdviceForWhatWillRunAgainWithEditsToPaste() throws IOException {
        open("#/advice?cluster=demo", ADMIN);
        browser.awaitText("#advice", "explore- demo-analytics SparkApplication", "needs ", "one-off run");
        browser.screenshot("advice");
        browser.find("#advice a[href*=indexer]").click();
        browser.awaitText(
                "#advice", "for one pod", "kubectl patch deployment.apps/indexer -n demo-search --type strategic");
        open("#/advice?cluster=demo&all=true", ADMIN);
        browser.awaitText("#advice", "one-off", "little evidence");
    }

    @Test
    void shouldLeaveNothingOffToTheRightOnAPhone() throws IOException {
        browser.resize(390, 800);
        try {
            for (String view : List.of(
                    "",
                    "namespaces/demo-analytics",
                    "namespaces/demo-search/Deployment/indexer",
                    "runs",
                    "teams",
                    "advice",
                    "cost",
                    "report",
                    "status",
                    "fit")) {
                open("#/" + view + "?cluster=demo", ADMIN);
                browser.find(view.equals("fit") ? "textarea" : "tbody td");
                assertThat(
                                browser.script(
                                        "return [document.documentElement, ...document.querySelectorAll('.scroll')].filter((box) => box.scrollWidth > box.clientWidth + 1).length"))
                        .as(view)
                        .isEqualTo(0L);
                browser.screenshot("phone-" + view.replace('/', '-'));
            }
            browser.find("textarea")
                    .sendKeys(
                            "{apiVersion: v1, kind: Pod, metadata: {name: p, namespace: demo-sandbox}, spec: {containers: [{name: c}]}}",
                            Keys.chord(Keys.CONTROL, Keys.ENTER));
            browser.awaitText("#answer", "It fits");
            assertThat(
                            browser.script(
                                    "return document.querySelector('#answer .notice').getBoundingClientRect().bottom <= innerHeight"))
                    .isEqualTo(true);
        } finally {
            browser.resize(1360, 1000);
        }
    }

    private static void open(String fragment, String token) {
        browser.open(up.url(), fragment, token);
    }

    private static void pod(String namespace, String name, int cores) {
        played.play(
                "{'apiVersion':'v1','kind':'Pod','metadata':{'namespace':'%s','name':'%s'},'spec':{'containers':[{'name':'c','resources':{'requests':{'cpu':%d}}}]}}",
                namespace, name, cores);
        played.pass(Duration.ofSeconds(1));
    }
}
