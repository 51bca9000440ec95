package io.podledger.e2e.support;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A real etcd, API server and controller manager. It has no kubelet and no operators. */
public final class ControlPlane implements AutoCloseable {
    private static final Path BIN =
            Path.of(System.getenv().getOrDefault("KUBE_BIN", System.getenv("HOME") + "/.cache/control-plane/bin"));
    private static final Map<String, ControlPlane> SHARED = new ConcurrentHashMap<>();

    private final Path directory = Shell.directory("control-plane");
    private final int port = Shell.freePorts(3);
    private final KubernetesClient client;

    private final String moreControllers;
    private int quotaRate;

    private ControlPlane(int quotaRate, String... moreControllers) {
        this.moreControllers = String.join(",", moreControllers);
        Needs.that(
                Files.isExecutable(BIN.resolve("kube-apiserver")),
                "there is no kube-apiserver in " + BIN + ": e2e/run installs it");
        this.quotaRate = quotaRate;
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        script("start", String.valueOf(port));
        Config config = Config.fromKubeconfig(kubeconfig().toFile());
        config.setRequestRetryBackoffLimit(3);
        // One HTTP/2 connection takes only so many requests at once.
        config.setHttp2Disable(true);
        client = new KubernetesClientBuilder().withConfig(config).build();
        installCrds();
    }

    /** For a class that {@link MostlyWaits} or {@link UsesControlPlane}. */
    public static ControlPlane get() {
        return SHARED.computeIfAbsent("first", name -> new ControlPlane(500));
    }

    /** For the other classes, which run beside those. */
    public static ControlPlane second() {
        return SHARED.computeIfAbsent("second", name -> new ControlPlane(500));
    }

    /** One that is not shared, whose controllers may make so many requests a second. */
    public static ControlPlane own(int quotaRate, String... moreControllers) {
        return new ControlPlane(quotaRate, moreControllers);
    }

    public Path kubeconfig() {
        return directory.resolve("kubeconfig");
    }

    /** The same cluster through another port, or as another user. */
    public Path kubeconfig(int throughPort, String token) throws IOException {
        String text = Files.readString(kubeconfig()).replace(":" + port, ":" + throughPort);
        return Files.writeString(
                Files.createTempFile(directory, "kubeconfig", ""),
                token == null ? text : text.replaceAll("token: \"\\w+\"", "token: " + token));
    }

    public String token(String namespace, String serviceAccount) {
        return kubectl("create", "token", "-n", namespace, serviceAccount).strip();
    }

    public int port() {
        return port;
    }

    /** For tests that make too many calls to start kubectl for each. */
    public KubernetesClient client() {
        return client;
    }

    /** A restarted API server has no history, so a watch that resumes gets 410 Gone. */
    public void restartApiServer() {
        stopApiServer();
        startApiServer();
    }

    public void stopApiServer() {
        script("stop", "apiserver");
    }

    public void startApiServer() {
        script("start", String.valueOf(port));
    }

    /** A copy of etcd's data. */
    public Path backUp() {
        Path copy = Shell.directory("backup").resolve("etcd");
        Shell.run(
                        "",
                        List.of(
                                BIN.resolve("etcdctl").toString(),
                                "--endpoints",
                                "http://127.0.0.1:" + (port + 1),
                                "snapshot",
                                "save",
                                copy.toString()))
                .output();
        return copy;
    }

    public void restore(Path backup) throws IOException {
        close();
        Path data = directory.resolve("etcd");
        org.apache.kafka.common.utils.Utils.delete(data.toFile());
        String peer = "http://127.0.0.1:" + (port + 2);
        Path tool = Files.exists(BIN.resolve("etcdutl")) ? BIN.resolve("etcdutl") : BIN.resolve("etcdctl");
        Shell.run(
                        "",
                        List.of(
                                tool.toString(),
                                "snapshot",
                                "restore",
                                backup.toString(),
                                "--data-dir",
                                data.toString(),
                                "--initial-cluster",
                                "default=" + peer,
                                "--initial-advertise-peer-urls",
                                peer))
                .output();
        startApiServer();
    }

    public void stopControllers() {
        script("stop", "controllers");
    }

    public void restartControllers(int rate) {
        quotaRate = rate;
        stopControllers();
        script("start", String.valueOf(port));
    }

    @Override
    public void close() {
        script("stop", "");
    }

    /** Such as STOP or CONT. */
    public void signalApiServer(String name) {
        Shell.run("", List.of("sh", "-c", "kill -" + name + " $(cat " + directory.resolve("apiserver.pid") + ")"))
                .output();
    }

    public void installCrds() {
        install("src/test/resources/crds.yaml");
    }

    public void install(String crds) {
        kubectl("apply", "-f", crds);
        kubectl("wait", "--for=condition=Established", "-f", crds);
    }

    public String kubectl(String... arguments) {
        return withInput("", arguments).output();
    }

    public Shell.Result withInput(String input, String... arguments) {
        return Shell.run(input, command(arguments));
    }

    public List<String> command(String... arguments) {
        Stream<String> base = Stream.of(
                BIN.resolve("kubectl").toString(),
                "--kubeconfig",
                kubeconfig().toString(),
                "--cache-dir",
                directory.resolve("cache").toString());
        return Stream.concat(base, Arrays.stream(arguments)).toList();
    }

    public Tenant namespace(String name) {
        kubectl("create", "namespace", name);
        return new Tenant(this, name);
    }

    private void script(String verb, String argument) {
        Shell.run(
                        "",
                        List.of(
                                "env",
                                "QUOTA_QPS=" + quotaRate,
                                "MORE_CONTROLLERS=" + moreControllers,
                                "./control-plane",
                                verb,
                                directory.toString(),
                                argument))
                .output();
    }
}
