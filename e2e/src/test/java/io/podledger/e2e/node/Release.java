package io.podledger.e2e.node;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.e2e.support.Chart;
import io.podledger.e2e.support.Contract;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The chart, installed with no more settings than it requires, and asked through its Service by a Kubernetes user. */
final class Release {
    static final String NAMESPACE = "podledger";

    private static final int SERVE_REPLICAS = 2;

    /** With ingest's. */
    static final int PODS = SERVE_REPLICAS + 1;

    /** A local volume, since the kubelet applies fsGroup to that and not to a hostPath. */
    private static final String VOLUME = """
        apiVersion: v1
        kind: PersistentVolume
        metadata: {generateName: data-}
        spec:
          capacity: {storage: 20Gi}
          accessModes: [ReadWriteOnce]
          local: {path: "%s"}
          nodeAffinity:
            required:
              nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: Exists}]}]
        """;

    private final Node node;
    private final String url;
    private final String token;

    /** Returns before the pods are ready. */
    Release(Node node) throws IOException {
        this.node = node;
        for (int i = 0; i < SERVE_REPLICAS; i++) {
            node.create(VOLUME.formatted(Files.createTempDirectory(node.directory(), "volume")));
        }
        String values =
                "image=%s,cluster=node,kafka.bootstrapServer=%s,access.kubernetes=true,access.behindTlsProxy=true"
                        .formatted(ProductImage.NAME, NodeKafka.ADDRESS);
        node.run("helm", "install", "books", Chart.PATH, "-n", NAMESPACE, "--create-namespace", "--set", values)
                .output();
        url = "http://"
                + node.kubectl("get service books-serve -n " + NAMESPACE
                        + " -o jsonpath={.spec.clusterIP}:{.spec.ports[0].port}");

        node.kubectl("create serviceaccount auditor");
        node.kubectl("create clusterrolebinding auditor --clusterrole view --serviceaccount default:auditor");
        token = node.kubectl("create token auditor").strip();
    }

    /** Runs a script that has kubectl, and a podledger that asks this release. */
    Shell.Result script(Path directory, String script) {
        String podledger = "podledger() { '"
                + String.join("' '", Product.command("wait")).replaceFirst("'wait$", "") + " \"$@\"; }";
        return node.run(
                "env",
                "-C",
                directory.toString(),
                "PODLEDGER_SERVER=" + url,
                "PODLEDGER_TOKEN=" + token,
                "bash",
                "-c",
                podledger + "\n" + script);
    }

    /** Every answer is held to the OpenAPI document. */
    JsonNode get(String path) {
        Shell.Result answer = node.run(
                "curl",
                "-sS",
                "--fail-with-body",
                "--noproxy",
                "*",
                "--max-time",
                "20",
                "--oauth2-bearer",
                token,
                url + path);
        assertThat(answer.exit())
                .as("%s: %s%s", path, answer.err(), answer.out())
                .isZero();
        Contract.checkAnswer("get", path, answer.json());
        return answer.json();
    }
}
