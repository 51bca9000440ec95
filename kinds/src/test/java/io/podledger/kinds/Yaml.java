package io.podledger.kinds;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podledger.kinds.manifest.Manifests;
import io.podledger.model.facts.KubeObject;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;

/** Objects for tests, from YAML. */
public final class Yaml {
    private Yaml() {}

    public static List<KubeObject> objects(byte[] bytes) {
        var objects = new ArrayList<KubeObject>();
        new Manifests("test", "default", List.of(), entry -> objects.add(entry.object()))
                .read(new ByteArrayInputStream(bytes));
        return objects;
    }

    public static KubeObject object(String yaml) {
        return objects(yaml.getBytes(UTF_8)).get(0);
    }

    public static KubeObject pod(String metadata, String spec, String status) {
        return object("{apiVersion: v1, kind: Pod, metadata: {name: p, uid: u1, %s}, spec: {%s}, status: {%s}}"
                .formatted(metadata, spec, status));
    }

    public static KubeObject spark(String spec, String status) {
        return object(
                "{apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, metadata: {name: job}, spec: {%s}, status: {%s}}"
                        .formatted(spec, status));
    }
}
