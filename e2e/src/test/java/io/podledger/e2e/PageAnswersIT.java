package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.e2e.support.Browser;
import io.podledger.e2e.support.MostlyWaits;
import io.podledger.e2e.support.PlayedIngest;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.TestKafka;
import io.podledger.kinds.claim.ClaimFamily;
import io.podledger.model.GroupKind;
import io.podledger.model.event.Event;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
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

/** What the page says is so, also where little is known or the server is away. Beside the demo is a cluster that the test plays. */
@MostlyWaits
class PageAnswersIT {

    private static final String ADMIN = "admin-0123456789abcdef";
    private static final String TENANT = "tenant-0123456789abcdef";
    private static final String POD =
            "{'apiVersion':'v1','kind':'Pod','metadata':{'namespace':'%s','name':'%s'},'spec':{%s'containers':[{'name':'c','resources':{'requests':{'cpu':%d,'memory':'%s'}}}]}}";
    private static final String QUOTA =
            "{'apiVersion':'v1','kind':'ResourceQuota','metadata':{'name':'q','namespace':'%s'},'spec':{'hard':{'cpu':100}%s}}";
    private static final String SPARK =
            "{'apiVersion':'sparkoperator.k8s.io/v1beta2','kind':'SparkApplication','metadata':{'name':'%s','namespace':'%s'},'spec':{},'status':{'applicationState':{'state':'%s'}}}";
    private static final String MANIFEST =
            "# namespace: demo-ml\n{apiVersion: v1, kind: Pod, metadata: {name: p%s}, spec: {containers: [{name: c}]}}";

    private static Path tokens;
    private static Browser browser;
    private static Product up;
    private static KafkaProducer<String, byte[]> producer;
    private static PlayedIngest played;

    @BeforeAll
    static void start() throws IOException {
        browser = new Browser();
        tokens = Files.writeString(
                Shell.directory("tokens").resolve("tokens"), ADMIN + " *\n" + TENANT + " */demo-ml\n");
        up = Product.start("up --demo --partitions 1 --token-file " + tokens + " " + TestKafka.flags("answers."));
        producer = new KafkaProducer<>(TestKafka.client(), new StringSerializer(), new ByteArraySerializer());
        played = new PlayedIngest(PlayedIngest.to(producer), "answers.", 1);
        played.pass(Event.HEARTBEAT_INTERVAL);
    }

    @AfterAll
    static void stop() {
        Optional.ofNullable(browser).ifPresent(Browser::close);
        Optional.ofNullable(producer).ifPresent(KafkaProducer::close);
        Optional.ofNullable(up).ifPresent(Product::close);
    }

    @AfterEach
    void expectNoError() {
        browser.setOffline(false);
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void shouldSayNoneOnlyWhereThatIsKnown() {
        played.play("{'apiVersion':'v1','kind':'Namespace','metadata':{'name':'%s'}}", "empty");
        Instant seen = played.now();
        played.pass(Duration.ofSeconds(10));
        Instant lost = played.now();
        played.lose(GroupKind.POD, Duration.ofMinutes(1));
        Instant back = played.now();
        played.regain(GroupKind.POD);

        open("#/report?cluster=c&namespace=empty&since=" + seen + "&until=" + lost);
        browser.awaitText("#report", "Nothing was held in that time.");
        open("#/report?cluster=c&namespace=empty&since=" + lost + "&until=" + back);
        browser.awaitText("#report", "This is not known");
        open("#/report?cluster=c&namespace=empty&since=" + seen + "&until=" + back);
        browser.awaitText("#report", "The rest is not known");
        open("#/report?cluster=c&since=2020-01&until=2020-01");
        browser.awaitText("main", "Nothing is known of that window");
        open("#/report?cluster=demo&team=analytcs");
        browser.awaitText("main", "There is no team analytcs", "nearest: analytics");
        open("#/runs?cluster=demo&namespace=demo-analytcs");
        browser.awaitText("#runs", "no namespace demo-analytcs");
    }

    @Test
    void shouldSaySinceWhenFiguresAreFrozenAndKeepEachMarkWithItsAnswer() {
        var lately = new PlayedIngest(
                PlayedIngest.to(producer),
                "answers.",
                1,
                "lately",
                Instant.now().minusSeconds(60));
        lately.play(POD, "ns", "a", "", 1, "1Gi");
        lately.pass(Duration.ofSeconds(10));
        String frozen = inBerlin(lately.now());
        // Its clock ends up ahead, so that it is heard for all of the test.
        lately.lose(GroupKind.POD, Duration.ofMinutes(3));

        open("#/namespaces/ns?cluster=lately");
        browser.awaitText("#alerts", "have been frozen since " + frozen, "Pod (unreachable)");
        browser.find("#alerts a").click();
        eventually(() -> assertThat(browser.texts("main h2")).first().asString().startsWith("lately"));

        open("#/report?since=1h");
        browser.awaitText("#alerts", "Cluster c was last heard from", "cluster lately have been frozen");
        lately.regain(GroupKind.POD);
        eventually(() -> assertThat(Product.run("usage --cluster lately --token " + ADMIN + " --server " + up.url())
                        .err())
                .doesNotContainIgnoringCase("stale"));
        awaitAPoll();
        assertThat(browser.texts("#alerts").get(0)).contains("cluster lately have been frozen");
        browser.find("#again").click();
        eventually(() -> assertThat(browser.texts("#alerts").get(0)).doesNotContain("lately have been frozen"));
    }

    @Test
    void shouldGiveTheTimeOfTheFiguresAndNotOfTheLastPoll() {
        open("#/cost?cluster=demo");
        browser.awaitText("#freshness", "as of ");
        String asOf = browser.texts("#freshness .badge").get(1).replace("as of ", "");
        IntStream.range(0, 4).forEach(poll -> awaitAPoll());

        browser.setOffline(true);

        browser.awaitText("#alerts", "Not updating", asOf + ".");
    }

    @Test
    void shouldKeepWhatIsShownWhileTheServerIsAway() {
        open("#/namespaces/demo-analytics?cluster=demo");
        browser.awaitText("#applications", "sessionize");
        browser.setOffline(true);
        browser.find("#applications th a").click();
        browser.awaitText("#applications th[aria-sort=ascending]", "APPLICATION");
        browser.awaitText("main.doubtful", "Not updating", "sessionize");
        browser.setOffline(false);

        open("#/fit?cluster=demo&namespace=demo-sandbox");
        ask(MANIFEST.formatted(""));
        browser.awaitText("#answer", "It fits");
        browser.setOffline(true);
        browser.find("textarea").sendKeys(" ");
        browser.awaitText("main", "Not updating", "Asking changes nothing");
        assertThat(browser.find("textarea").getDomProperty("value")).contains("kind: Pod");
        browser.setOffline(false);

        open("#/runs?cluster=demo");
        browser.find("#runs tbody a");
        browser.script("""
                const whole = fetch;
                window.fetch = (url, options) => url.includes('completions') ? Promise.resolve(new Response('{"detail":"it is being moved"}', {status: 503})) : whole(url, options);""");
        browser.awaitText("#alerts", "Not updating. It is being moved.");
        browser.find("#runs th a").click();
        browser.awaitText("#alerts", "still the answer to the question before");
        assertThat(browser.texts("#runs tbody a")).isNotEmpty();
        assertThat(browser.texts("#freshness").get(0)).doesNotContain("live");
    }

    @Test
    void shouldListEveryBlindIntervalWithItsOwnKinds() {
        Instant since = played.now();
        for (int i = 0; i < 24; i++) {
            played.pass(Duration.ofSeconds(10));
            played.lose(GroupKind.JOB, Duration.ofSeconds(10));
            played.regain(GroupKind.JOB);
        }
        played.pass(Duration.ofSeconds(10));
        played.lose(GroupKind.JOB, Duration.ofSeconds(10));
        played.lose(GroupKind.DEPLOYMENT, Duration.ofSeconds(10));
        played.regain(GroupKind.JOB);
        played.regain(GroupKind.DEPLOYMENT);

        open("#/status?cluster=c&since=" + since + "&until=" + played.now());

        browser.awaitText("#cluster-c .count", "10 of 26");
        assertThat(browser.texts("#cluster-c td[data-title=Kinds]")).startsWith("Deployment.apps", "Job.batch");
    }

    @Test
    void shouldShowTheChangesOfTheChosenLengthAroundAnInstant() {
        played.play(POD, "around", "early", "", 1, "1Gi");
        IntStream.range(0, 100).forEach(beat -> played.pass(Duration.ofSeconds(15)));
        open("#/namespaces/around?cluster=c&at=" + played.now().minusSeconds(20));
        browser.awaitText("#changes", "nothing changed");

        browser.choose("#time select", "the last hour");

        browser.awaitText("#changes", "early Pod started");
    }

    @Test
    void shouldJudgeAManifestInItsOwnNamespaceAndNameThat() {
        open("#/fit?cluster=demo");
        ask(MANIFEST.formatted(""));
        browser.awaitText("#answer", "names no namespace");
        ask(MANIFEST.formatted(", namespace: demo-sandbox"));
        browser.awaitText("#answer", "in namespace demo-sandbox");
        ask(MANIFEST.formatted(", namespace: demo-shop"));
        browser.awaitText("#answer", "in namespace demo-shop");

        browser.find("input[name=namespace]").sendKeys("demo-search");

        browser.awaitText("#answer", "Asking changes nothing");
        ask(MANIFEST.formatted(""));
        browser.awaitText("#answer", "in namespace demo-search");
    }

    @Test
    void shouldTakeTheSameWordsAndZoneOnEveryViewAsTheCommandsDo() {
        open("#/cost?cluster=demo");
        browser.choose("#time select", "yesterday");
        browser.enterTime("zone", "Asia/Tokyo");
        JsonNode day = Product.run(
                        "report -o json --cluster demo --since yesterday --until yesterday --zone Asia/Tokyo --token "
                                + ADMIN + " --server " + up.url())
                .json();
        LocalDate date = LocalDate.ofInstant(Instant.parse(day.get("since").asText()), ZoneId.of("Asia/Tokyo"));
        browser.awaitText("#cost", "for each hour", "from " + date + " 00:00:00 to " + date.plusDays(1) + " 00:00:00");

        browser.find("nav a[href*=runs]").click();
        browser.find("#runs tbody a");
        assertThat(browser.texts("#runs time")).allMatch(time -> time.startsWith(date.toString()));
        assertThat(browser.url()).contains("zone=Asia%2FTokyo", "since=yesterday");
        browser.find("nav a[href*=report]").click();
        browser.awaitText("#report", "From " + date + " 00:00", "(Asia/Tokyo)");

        browser.enterTime("zone", "");
        browser.awaitText("#report", "(Europe/Berlin)");
        assertThat(browser.url()).contains("zone=Europe%2FBerlin");
        for (String view : List.of("", "teams", "advice", "fit", "status")) {
            open("#/" + view + "?cluster=demo&since=today");
            browser.awaitText("#time option:checked", "today");
        }
    }

    @Test
    void shouldCompareNothingWithAMonthThatIsNotOnRecord() {
        Instant lastMonth = YearMonth.now(ZoneOffset.UTC)
                .minusMonths(1)
                .atDay(15)
                .atStartOfDay(ZoneOffset.UTC)
                .toInstant();
        var ended = new PlayedIngest(PlayedIngest.to(producer), "answers.", 1, "ended", lastMonth);
        ended.play(POD, "ns", "a", "'nodeName':'n',", 90_000_001, "1Gi");
        IntStream.range(0, 360).forEach(beat -> ended.pass(Duration.ofSeconds(10)));
        eventually(() -> assertThat(Product.run(
                                "report --cluster ended --since last-month --token " + ADMIN + " --server " + up.url())
                        .out())
                .contains("90000001"));

        browser.resize(390, 800);
        try {
            open("#/cost?cluster=ended&since=last-month");

            browser.awaitText("#months", "The same days of last month – not on record All of last month €");
            assertThat(browser.script("return document.documentElement.scrollWidth <= innerWidth"))
                    .isEqualTo(true);
        } finally {
            browser.resize(1360, 1000);
        }
    }

    @Test
    void shouldMarkTheCsvOfATimeThatIsNotOverAsPartial() throws IOException {
        open("#/report?cluster=demo&groupBy=cluster&since=1h&until=2099-01");
        browser.find("#report tbody a");

        browser.find(".heading button").click();

        List<List<String>> lines = browser.downloaded()
                .lines()
                .map(line -> List.of(line.split(",", -1)))
                .toList();
        assertThat(lines.get(1).get(lines.get(0).indexOf("partial"))).isEqualTo("true");
    }

    @Test
    void shouldLeadFromARowToItsPartsDownToAPod() {
        open("#/report?cluster=demo&groupBy=team,namespace&step=day&since=yesterday&until=today");
        String hours = follow("namespace=demo-research");
        for (String next : List.of("ofTree=JobSet", "ofApplication=Job")) {
            awaitTotal(hours);
            hours = follow(next);
        }
        awaitTotal(hours);
        assertThat(browser.url()).contains("team=research", "namespace=demo-research", "groupBy=pod");
        String pod = browser.texts("#report td[data-title=pod]").get(0);

        browser.find("#report tbody a").click();

        browser.awaitText("#pods", pod);
        for (String level : List.of("queue", "outcome", "node", "parent")) {
            open("#/report?cluster=demo&basis=placed&since=yesterday&until=today&groupBy=" + level);
            awaitTotal(follow("of"));
        }
    }

    @Test
    void shouldMarkEveryRefusedJobAndNameOnlyTheHoldersInScope() {
        played.play(QUOTA, "full", "");
        played.play(POD, "full", "all", "", 100, "1Gi");
        for (int i = 0; i < 15; i++) {
            played.play(
                    "{'apiVersion':'batch/v1','kind':'Job','metadata':{'name':'j%d','namespace':'full'},'spec':{'template':{'spec':{'containers':[{'name':'c','resources':{'requests':{'cpu':%d}}}]}}}}",
                    i, 20 - i);
        }
        played.play(
                QUOTA,
                "scoped",
                ",'scopeSelector':{'matchExpressions':[{'scopeName':'PriorityClass','operator':'In','values':['high']}]}");
        played.play(POD, "scoped", "inside", "'priorityClassName':'high',", 99, "1Gi");
        played.play(POD, "scoped", "outside", "", 500, "1Gi");
        played.pass(Event.HEARTBEAT_INTERVAL);

        open("#/namespaces/full?cluster=c");
        browser.awaitText("#refused .count", "15 in all");
        assertThat(browser.texts("#applications .badge.bad")).hasSize(15);
        browser.find("#refused a[href*=j14]").click();
        browser.awaitText("main", "j14", "refused", "Not starting. Its next pod is refused");

        open("#/namespaces/scoped?cluster=c");
        browser.awaitText("#refused", "Who holds the quota", "inside");
        assertThat(browser.texts("#refused").get(0)).doesNotContain("outside");
    }

    @Test
    void shouldSearchWhereAllOfAListIs() {
        played.play(SPARK, "etl", "many", "COMPLETED");
        played.play("{'apiVersion':'v1','kind':'Namespace','metadata':{'name':'%s'}}", "etl");
        String finished = inBerlin(played.now());
        played.pass(Duration.ofSeconds(2));
        for (int i = 0; i < 200; i++) {
            played.play(SPARK, "a-etl-" + i, "many", "COMPLETED");
            played.play(POD, "a-etl-" + i, "p", "", 1, "1Gi");
        }
        played.pass(Event.HEARTBEAT_INTERVAL);

        open("#/runs?cluster=c&namespace=many");
        browser.awaitText("#runs .count", "the first 50");
        browser.type("/", "etl");
        eventually(() -> assertThat(browser.texts("#runs tbody a")).startsWith("etl"));
        browser.type(Keys.BACK_SPACE, Keys.BACK_SPACE, Keys.BACK_SPACE, finished);
        eventually(() -> assertThat(browser.texts("#runs tbody a")).containsExactly("etl"));

        open("#/?cluster=c&sortBy=cpu&search=etl");
        eventually(() -> assertThat(browser.texts("#namespaces tbody a")).startsWith("etl", "a-etl-0"));
    }

    @Test
    void shouldShowClaimsOneFailureForATreeAndTheRunOfWhatHasGone() {
        // Only books that are current can say that something has gone, so its clock ends up ahead.
        var heard = new PlayedIngest(PlayedIngest.to(producer), "answers.", 1, "heard", Instant.now());
        heard.play(SPARK, "spark", "parts", "RUNNING");
        heard.play(
                "{'apiVersion':'v1','kind':'PersistentVolumeClaim','metadata':{'name':'%s','namespace':'parts','ownerReferences':[{'apiVersion':'sparkoperator.k8s.io/v1beta2','kind':'SparkApplication','name':'spark','controller':true}]},'spec':{'resources':{'requests':{'storage':'20Gi'}}}}",
                "scratch");
        heard.play(
                "{'apiVersion':'ray.io/v1','kind':'RayJob','metadata':{'name':'%s','namespace':'parts'},'spec':{},'status':{'jobDeploymentStatus':'Failed','jobStatus':'FAILED'}}",
                "ray");
        heard.play(
                "{'apiVersion':'batch/v1','kind':'Job','metadata':{'name':'%s','namespace':'parts','ownerReferences':[{'apiVersion':'ray.io/v1','kind':'RayJob','name':'ray','controller':true}]},'spec':{'template':{'spec':{'containers':[{'name':'c'}]}}},'status':{'conditions':[{'type':'Failed','status':'True'}]}}",
                "submitter");
        IntStream.range(0, 12).forEach(beat -> heard.pass(Duration.ofSeconds(10)));

        open("#/namespaces/parts?cluster=heard");
        eventually(() -> assertThat(browser.texts("#completions tbody a")).containsExactly("ray"));
        browser.find("#applications a[href*=spark]").click();
        browser.awaitText("#claims", "scratch PersistentVolumeClaim Pending 20Gi");

        heard.removeAsLastSeen(ClaimFamily.VOLUME_CLAIM, "parts", "scratch");
        heard.removeAsLastSeen(GroupKind.KUBEFLOW_APPLICATION, "parts", "spark");
        heard.pass(Event.HEARTBEAT_INTERVAL);

        browser.awaitText("main", "It is no longer in the cluster", "spark deleted");
    }

    @Test
    void shouldShowAColumnOfMemoryInOneUnit() {
        List.of("2432Mi", "9011Mi", "1500M", "1Ki")
                .forEach(memory -> played.play(POD, "units", memory.toLowerCase(Locale.ROOT), "", 1, memory));
        played.pass(Duration.ofSeconds(1));

        open("#/namespaces/units?cluster=c");

        eventually(() -> assertThat(browser.texts("#applications td[data-title=memory]"))
                .containsExactlyInAnyOrder("2.375Gi", "8.8Gi", "1.397Gi", "<0.001Gi"));
    }

    @Test
    void shouldLeadATenantToItsClusterAndLeaveNothingOfItForTheNext() throws IOException {
        browser.open(up.url(), "#/namespaces/demo-ml?cluster=c", TENANT);
        browser.find("#clusters a[href*='cluster=demo']").click();
        browser.awaitText("#applications", "model-server");
        browser.find("nav a[href*=fit]").click();
        browser.find("textarea").sendKeys("secret");

        Files.writeString(tokens, ADMIN + " *\n");
        browser.find("input[name=token]").sendKeys(ADMIN, Keys.ENTER);

        assertThat(browser.find("textarea").getDomProperty("value")).isEmpty();
    }

    private static void open(String fragment) {
        browser.open(up.url(), fragment, ADMIN);
    }

    private static void ask(String manifest) {
        browser.script("arguments[0].value = arguments[1]", browser.find("textarea"), manifest);
        browser.find("#question button").click();
    }

    /** Clicks the first row whose link has that, and returns its core-hours. */
    private static String follow(String part) {
        String link = "#report tbody a[href*='" + part + "']";
        String hours = browser.find("#report tr:has(a[href*='" + part + "']):has(td) td[data-title=Core-hours]")
                .getText();
        browser.find(link).click();
        return hours;
    }

    private static void awaitTotal(String hours) {

        eventually(() -> assertThat(browser.texts("#report tbody tr:last-child td[data-title=Core-hours]"))
                .containsExactly(hours));
    }

    private static void awaitAPoll() {
        String count =
                "return performance.getEntriesByType('resource').filter((call) => call.name.endsWith('/v1/status')).length";
        long before = (Long) browser.script(count);
        eventually(() -> assertThat((Long) browser.script(count)).isGreaterThan(before));
    }

    private static String inBerlin(Instant time) {
        return DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT)
                .format(time.atZone(ZoneId.of("Europe/Berlin")));
    }
}
