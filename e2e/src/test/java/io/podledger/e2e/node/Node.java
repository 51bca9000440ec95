package io.podledger.e2e.node;

import io.podledger.e2e.support.Needs;
import io.podledger.e2e.support.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A one-node Kubernetes whose pods really run. Its network is its own, so whatever talks to it is a command. */
final class Node implements AutoCloseable {
    /** Where pods reach the API server, and what {@link #command} starts. */
    static final String ADDRESS = "10.244.0.1";

    private static final Path KUBE_BIN =
            Path.of(System.getenv().getOrDefault("KUBE_BIN", System.getenv("HOME") + "/.cache/control-plane/bin"));
    private static final Path CNI_BIN = Path.of(System.getenv().getOrDefault("CNI_BIN", "/usr/lib/cni"));

    private final Path directory = Shell.directory("node");

    static void assumeRoot() {
        Shell.Result tried =
                Shell.run("", List.of("sh", "-c", "unshare --net --mount --uts --pid --fork --mount-proc true"));
        Needs.ofTheMachine(
                tried.exit() == 0,
                "a node needs root, and the right to make namespaces: "
                        + tried.err().strip());
    }

    static void needPrograms() {
        Stream.of("containerd", "ctr", "crun", "busybox", "nsenter", "openssl").forEach(Needs::onPath);
        Stream.of("ip", "iptables").forEach(name -> Needs.onPath(name, "/usr/sbin/" + name));
        Stream.concat(
                        Stream.of("etcd", "coredns", "kube-apiserver", "kubelet", "kubectl")
                                .map(KUBE_BIN::resolve),
                        Stream.of(CNI_BIN.resolve("bridge")))
                .forEach(program ->
                        Needs.that(Files.isExecutable(program), "there is no " + program + ": e2e/run installs it"));
    }

    void start() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
        script("start");
    }

    /** Of what is put here, only {@code *.log} outlasts the node. */
    Path directory() {
        return directory;
    }

    /** The command line that runs a program on the node's network, as the cluster's administrator. */
    List<String> command(List<String> program) {
        return Stream.concat(Stream.of("./node", "run", directory.toString()), program.stream())
                .toList();
    }

    Shell.Result run(String... program) {
        return Shell.run("", command(List.of(program)));
    }

    /** The arguments are split at spaces. */
    String kubectl(String arguments) {
        return run(("kubectl " + arguments).split(" ", -1)).output();
    }

    void create(String manifests) {
        Shell.run(manifests, command(List.of("kubectl", "create", "--validate=strict", "-f", "-")))
                .output();
    }

    void addImage(String name, Path root, String config) {
        script("image", name, root.toString(), config);
    }

    @Override
    public void close() throws IOException {
        try {
            Shell.Result last = run("kubectl", "get", "pods,jobs,events", "-A", "-o", "wide", "--request-timeout=20s");
            Files.writeString(directory.resolve("objects.log"), last.out() + last.err());
        } finally {
            stop();
        }
    }

    private void stop() {
        script("stop");
    }

    private void script(String verb, String... arguments) {
        Shell.run(
                        "",
                        Stream.concat(Stream.of("./node", verb, directory.toString()), Stream.of(arguments))
                                .toList())
                .output();
    }
}
