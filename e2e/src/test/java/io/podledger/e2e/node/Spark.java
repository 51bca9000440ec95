package io.podledger.e2e.node;

import io.podledger.e2e.support.Needs;
import io.podledger.e2e.support.Product;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A real Spark: an image of it with one small application, and its spark-submit. */
final class Spark {
    private static final Path HOME =
            Path.of(System.getenv().getOrDefault("SPARK_HOME", System.getenv("HOME") + "/.cache/spark/pyspark"));
    private static final Path RESOURCES = Path.of("src/test/resources/node").toAbsolutePath();
    private static final String IMAGE = "spark:local";

    private final Node node;

    static void need() {
        Needs.that(
                Files.isExecutable(HOME.resolve("bin/spark-submit")),
                "there is no Spark in " + HOME + ": docs/testing.md says how to install it");
    }

    Spark(Node node) throws IOException {
        this.node = node;
        var image = new JavaImage(node);
        String bash = Needs.onPath("bash");
        image.addLibrariesOf(bash);
        image.run("mkdir -p usr/bin; cp \"$1\" usr/bin; ln -s /bin/env usr/bin", bash);
        // Hadoop refuses a user with no name.
        image.run("mkdir -p etc; echo spark:x:185:185::/tmp:/bin/sh >etc/passwd");
        image.run("mkdir opt/spark; cp -RL \"$1/bin\" \"$1/jars\" opt/spark", HOME.toString());
        image.run("install \"$1/spark-entrypoint\" opt", RESOURCES.toString());
        image.run(
                "\"$1\" -proc:none -cp 'opt/spark/jars/*' -d classes \"$3/Sum.java\"; \"$2\" cf opt/sum.jar -C classes .",
                Product.tool("javac"),
                Product.tool("jar"),
                RESOURCES.toString());
        image.load(
                IMAGE,
                Map.of(
                        "User",
                        "185",
                        "WorkingDir",
                        "/tmp",
                        "Env",
                        List.of("PATH=" + JavaImage.PATH, "JAVA_HOME=" + JavaImage.JAVA_HOME, "SPARK_HOME=/opt/spark"),
                        "Entrypoint",
                        List.of("/opt/spark-entrypoint")));
    }

    /** In cluster mode, in a new namespace. Returns when the driver has ended. Each setting is {@code NAME=VALUE}. */
    void submit(String namespace, String name, String... settings) {
        node.kubectl("create namespace " + namespace);
        node.kubectl("create serviceaccount spark -n " + namespace);
        node.kubectl("create rolebinding spark --clusterrole edit -n %s --serviceaccount %s:spark"
                .formatted(namespace, namespace));
        Stream<String> program = Stream.of(
                "env",
                "JAVA_HOME=" + System.getProperty("java.home"),
                "SPARK_HOME=" + HOME,
                "SPARK_LOCAL_IP=" + Node.ADDRESS,
                HOME.resolve("bin/spark-submit").toString(),
                "--master=k8s://https://" + Node.ADDRESS + ":443",
                "--deploy-mode=cluster",
                "--name=" + name,
                "--class=Sum",
                "--conf=spark.kubernetes.namespace=" + namespace,
                "--conf=spark.kubernetes.container.image=" + IMAGE,
                "--conf=spark.kubernetes.authenticate.driver.serviceAccountName=spark");
        node.run(Stream.of(
                                program,
                                Stream.of(settings).map(setting -> "--conf=" + setting),
                                Stream.of("local:///opt/sum.jar"))
                        .flatMap(words -> words)
                        .toArray(String[]::new))
                .output();
    }
}
