package io.podledger.kinds.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podledger.kinds.Yaml;
import io.podledger.kinds.autoscaler.VpaFacts;
import io.podledger.model.Failure;
import io.podledger.model.Problem;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ManifestsTest {
    private static final String JSON = """
            {"apiVersion":"v1","kind":"Pod","metadata":{"name":"p"},
             "spec":{"containers":[{"name":"c","resources":{"requests":{"cpu":"500m"}}}]}}""";
    private static final String YAML = """
            # A comment
            apiVersion: v1
            kind: Pod
            metadata: {name: p}
            x: &half {cpu: 0.5}
            spec:
              containers:
                - name: c
                  resources: {requests: {<<: *half}}
            """;

    static Stream<byte[]> sameOnePod() {
        return Stream.of(
                YAML.getBytes(UTF_8),
                ("---\n---\n" + YAML + "---\napiVersion: v1\nkind: Secret\n---\n").getBytes(UTF_8),
                ("\uFEFF" + YAML.replace("\n", "\r\n")).getBytes(UTF_8),
                ("\uFEFF" + YAML).getBytes(StandardCharsets.UTF_16LE),
                ("apiVersion: v1\nkind: Secret\n---\n\uFEFF" + YAML.replace("# A comment\n", "")).getBytes(UTF_8),
                YAML.replace("0.5", "5e-1").getBytes(UTF_8),
                JSON.replace("\"500m\"", "0.5, // half a core\n").getBytes(UTF_8),
                ("\uFEFF" + JSON).getBytes(StandardCharsets.UTF_16BE),
                ("{\"kind\":\"List\",\"apiVersion\":\"v1\",\"items\":[" + JSON + "]}").getBytes(UTF_8),
                ("{\"kind\":\"PodList\",\"apiVersion\":\"v1\",\"items\":["
                                + JSON.replace("\"apiVersion\":\"v1\",\"kind\":\"Pod\",", "") + "]}")
                        .getBytes(UTF_8),
                ("{\"apiVersion\":\"v1\",\"items\":[" + JSON.replace("\"apiVersion\":\"v1\",\"kind\":\"Pod\",", "")
                                + "],\"kind\":\"PodList\"}")
                        .getBytes(UTF_8),
                ("{\"type\":\"BOOKMARK\",\"object\":{}}\n{\"type\":\"ADDED\",\"object\":" + JSON + "}")
                        .getBytes(UTF_8));
    }

    @ParameterizedTest
    @MethodSource("sameOnePod")
    void shouldReadEveryFormAlike(byte[] file) {
        assertThat(Yaml.objects(file)).containsExactly(Yaml.object(JSON));
    }

    @Test
    void shouldGiveAnUnappliedManifestANamespaceAndALastingUid() {
        Meta meta = Yaml.object(YAML).meta();
        assertThat(meta.namespace()).isEqualTo("default");
        assertThat(meta.uid())
                .isEqualTo(Yaml.object(JSON).meta().uid())
                .isNotEqualTo(
                        Yaml.object(YAML.replace("name: p", "name: q")).meta().uid());
    }

    @Test
    void shouldMakeAnObjectOfEachGeneratedName() {
        String generated = YAML.replace("name: p", "generateName: p-");
        assertThat(Yaml.objects((generated + "---\n" + generated).getBytes(UTF_8)))
                .extracting(pod -> pod.meta().name())
                .hasSize(2)
                .doesNotHaveDuplicates();
    }

    @Test
    void shouldFlagAFieldOfTheWrongTypeWithoutQuotingIt() {
        KubeObject pod = Yaml.object(JSON.replace("500m", "hunter2"));
        assertThat(pod.facts()).isNull();
        assertThat(pod.problem())
                .hasToString("spec.containers[0].resources.requests.cpu: expected a quantity, such as 500m or 2Gi");
    }

    @Test
    void shouldNameTheLineOfABadField() {
        var places = new ArrayList<String>();
        for (String file : List.of(
                "---\n"
                        + YAML.replace(
                                "{requests: {<<: *half}}",
                                "\n        requests:\n          memory: 1\n          example.com/a.b: x"),
                "\n" + JSON.replace("\"500m\"", "1,\n\"memory\":[]"))) {
            new Manifests(
                            "test",
                            "default",
                            List.of(),
                            entry -> places.add(entry.placeOf(entry.object().problem())))
                    .read(new ByteArrayInputStream(file.getBytes(UTF_8)));
        }

        assertThat(places).containsExactly("test: line 13", "test: line 4");
    }

    @Test
    void shouldNameTheLineOfAnotherEncoding() {
        assertThatThrownBy(() ->
                        Yaml.objects((YAML + "# caf\u00e9 au lait\n" + YAML).getBytes(StandardCharsets.ISO_8859_1)))
                .hasMessageContaining("line 10: not text in UTF-8");
    }

    @Test
    void shouldTakeAnUnquotedOffForText() {
        assertThat(((VpaFacts) Yaml.object(
                                        "{apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: v}, spec: {targetRef: {kind: Deployment, name: d}, updatePolicy: {updateMode: Off}}}")
                                .facts())
                        .updateMode())
                .isEqualTo("Off");
    }

    static Stream<Arguments> badFiles() {
        String bomb = IntStream.range(0, 24)
                .mapToObj(i -> "a%d: &a%d [*a%d, *a%d]\n".formatted(i + 1, i + 1, i, i))
                .collect(Collectors.joining("", "a0: &a0 [x]\n", ""));
        return Stream.of(
                Arguments.of("", "test is empty"),
                Arguments.of("{\"a\":\n hunter2}", "line 2: not valid JSON"),
                Arguments.of("a: 1\nb: *hunter2", "line 2: not valid YAML"),
                Arguments.of("a: 1\n\tb: hunter2", "line 2: not valid YAML"),
                Arguments.of("a: 1\nb: !!int hunter2", "line 2: a value does not fit its tag"),
                Arguments.of("# A comment\nhunter2", "line 2: this is not a Kubernetes object"),
                Arguments.of(
                        "apiVersion: v1\nkind: Pod\nmetadata:\n  labels: {}", "line 3: Pod: metadata.name: is missing"),
                Arguments.of("apiVersion: v1\nkind: pod", "line 2: there is no such kind: write Pod"),
                Arguments.of("apiVersion: v1\nitems: []\nkind: ' List.'", "line 3: there is no such kind: write List"),
                Arguments.of(
                        "apiVersion: batch/v1\nkind: \uff2a\uff4f\uff42", "line 2: there is no such kind: write Job"),
                Arguments.of("apiVersion: v1\nkind: Deployment", "write Deployment, with an apiVersion in apps"),
                Arguments.of(YAML + YAML, "line 12: a second kind in one document"),
                Arguments.of("a:\n\u00a0\u00a0b: hunter2", "line 2: it is indented with no-break spaces"),
                Arguments.of("a:\u00a0hunter2\nb: 1", "a plain space after its colon, not a no-break one"),
                Arguments.of("a: 1\nb:\u00a0hunter2\nc: 1", "a plain space after its colon, not a no-break one"),
                Arguments.of("a: 1\nb: {{ hunter2 }}", "line 2: a key is not text"),
                Arguments.of("a: 1\nb: 2\nc: \0hunter2\nd: 4\n", "line 3: not text in UTF-8"),
                Arguments.of("{\"type\":\"ERROR\",\"object\":{}}", "the watch broke off"),
                Arguments.of("a: &a [*a]", "limits on nesting and aliases"),
                Arguments.of(bomb, "limits on nesting and aliases"));
    }

    @ParameterizedTest
    @MethodSource("badFiles")
    void shouldNameThePlaceOfABadFileWithoutQuotingIt(String file, String message) {
        assertThatThrownBy(() -> Yaml.object(file))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }

    static Stream<Arguments> badObjects() {
        String json = JSON.replace("\n", "") + "\n";
        String yaml = "---\n" + YAML;
        String many = "1,".repeat(200_000);
        return Stream.of(
                Arguments.of(
                        json,
                        "{\"a\":\"" + "x".repeat(9 << 20) + "\"}\n",
                        "line 2: an object is beyond the limit of 8 MiB"),
                Arguments.of(
                        json,
                        "{\"a\":[" + many + "1]}\n",
                        "line 2: an object is beyond the limit of 200,000 keys and values"),
                Arguments.of(json, "{\"a\": hunter2}\n", "line 2: not valid JSON"),
                Arguments.of(json, "{\"a\": 1\n", "line 3: not valid JSON"),
                Arguments.of(json, "{\"a\": 1}\n", "line 2: this is not a Kubernetes object"),
                Arguments.of(json, "{\"a\":" + "[".repeat(2000) + "\n", "nested too deeply"),
                Arguments.of(
                        yaml,
                        "---\na: " + "x".repeat(3 << 20) + "\n",
                        "line 12: a line of YAML is beyond the limit of 2 MiB"),
                Arguments.of(
                        yaml,
                        "---\na: |\n" + ("  " + "x".repeat(1000) + "\n").repeat(9000),
                        "an object is beyond the limit of 8 MiB"),
                Arguments.of(
                        yaml, "---\na: [" + many + "1]\n", "an object is beyond the limit of 200,000 keys and values"),
                Arguments.of(yaml, "---\na: 'hunter2\n", "line 13: not valid YAML"),
                Arguments.of(yaml, "---\na: !!int hunter2\n", "line 12: a value does not fit its tag"),
                Arguments.of(json, "{\"a\": \"caf\u00e9 au lait\"}\n", "line 2: not text in UTF-8"),
                Arguments.of(yaml, "---\na: caf\u00e9 au lait\n", "line 12: not text in UTF-8"),
                Arguments.of(yaml, "---\na: 1\n", "line 12: this is not a Kubernetes object"));
    }

    @ParameterizedTest(name = "{2}")
    @MethodSource("badObjects")
    void shouldGoOnAfterABadObjectWhereThatIsWanted(String good, String bad, String message) {
        var seen = new ArrayList<String>();

        new Manifests("pipe", "default", List.of(), entry -> seen.add(entry.placeOf(new Problem("kind", ""))))
                .givingBadObjectsTo((failure, inAList) -> seen.add(failure.getMessage()))
                .read(new ByteArrayInputStream((good + bad + good).getBytes(StandardCharsets.ISO_8859_1)));

        assertThat(seen).hasSize(3);
        assertThat(seen.get(1)).startsWith("pipe").contains(message);
        assertThat(seen.get(2))
                .isEqualTo("pipe: line "
                        + ((good + bad + good.substring(0, good.indexOf("kind")))
                                        .lines()
                                        .count()
                                + (good.startsWith("{") ? 0 : 1)));
    }

    @ParameterizedTest
    @MethodSource("longLists")
    void shouldHoldEachItemToTheLimitsAndNotTheirList(String head, String item, String end) {
        var read = new AtomicInteger();

        new Manifests("list", "default", List.of(), entry -> read.incrementAndGet())
                .read(new ByteArrayInputStream((head
                                + item.replace("\"p\"", "\"p\", \"x\": \"" + "x ".repeat(350) + "\"")
                                        .repeat(12_000)
                                + end)
                        .getBytes(UTF_8)));

        assertThat(read).hasValue(12_001);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"items\": [{\"a\": oops}]}", "items:\n- a: 'oops\n"})
    void shouldSayThatTheRestOfAListGoesWithItsFirstItem(String list) {
        var withTheRest = new ArrayList<Boolean>();

        new Manifests("pipe", "default", List.of(), entry -> {})
                .givingBadObjectsTo((failure, inAList) -> withTheRest.add(inAList))
                .read(new ByteArrayInputStream(list.getBytes(UTF_8)));

        assertThat(withTheRest).containsExactly(true);
    }

    @Test
    void shouldCountWhatAnchorsKeepAgainstTheItemsAfterThem() {
        String list = IntStream.range(0, 3000)
                .mapToObj(i -> "- &a%d {apiVersion: v1, kind: Secret, data: [%s1]}\n".formatted(i, "1,".repeat(100)))
                .collect(Collectors.joining("", "apiVersion: v1\nitems:\n", "kind: List\n"));

        assertThatThrownBy(() -> Yaml.objects(list.getBytes(UTF_8)))
                .hasMessageContaining("beyond the limit of 200,000");
        assertThat(Yaml.objects(list.replaceAll("&a\\d+ ", "").getBytes(UTF_8))).isEmpty();
    }

    static Stream<Arguments> longLists() {
        String bare = JSON.replace("\"apiVersion\":\"v1\",\"kind\":\"Pod\",", "");
        return Stream.of(
                Arguments.of("{\"apiVersion\":\"v1\",\"items\":[", JSON + ",", JSON + "],\"kind\":\"List\"}"),
                Arguments.of("{\"kind\":\"PodList\",\"apiVersion\":\"v1\",\"items\":[", bare + ",", bare + "]}"),
                Arguments.of("[", JSON + ",", JSON + "]"),
                Arguments.of(
                        "apiVersion: v1\nitems:\n",
                        "- " + JSON.replace("\n", "") + "\n",
                        "- " + JSON.replace("\n", "") + "\nkind: List\n"));
    }

    @ParameterizedTest
    @MethodSource("longLists")
    void shouldPassOnTheItemsOfAListAsTheyAreRead(String head, String item, String end) {
        var file = new ByteArrayInputStream((head + item.repeat(2999) + end).getBytes(UTF_8));
        var unreadAtEach = new ArrayList<Integer>();

        new Manifests("list", "default", List.of(), entry -> unreadAtEach.add(file.available())).read(file);

        assertThat(unreadAtEach).hasSize(3000);
        assertThat(unreadAtEach.get(1000)).isGreaterThan(1000 * item.length());
    }
}
