package io.podledger.kinds.chart;

import io.podledger.kinds.spi.Kinds;
import io.podledger.model.GroupKind;
import io.podledger.model.facts.KubeObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The moments at which an input needs room: with each of Helm's hooks that makes pods or claims, and with all the rest.
 *
 * @param main is among the moments
 * @param skipped the hooks that neither an install nor an upgrade makes
 */
public record Installation(List<Moment> moments, Moment main, List<KubeObject> skipped) {

    /**
     * What of the input exists at one time.
     *
     * @param hook the one that runs, and comes first among the present; absent for the moment of all the rest
     * @param ended the hooks that have run to their end
     */
    public record Moment(String phase, @Nullable KubeObject hook, List<KubeObject> present, List<KubeObject> ended) {}

    public static Installation of(List<KubeObject> manifests, boolean upgrade) {
        String operation = upgrade ? "upgrade" : "install";
        List<KubeObject> before = hooks(manifests, "pre-" + operation);
        List<KubeObject> after = hooks(manifests, "post-" + operation);
        List<KubeObject> plain =
                manifests.stream().filter(one -> Hook.of(one).isEmpty()).toList();
        if (Stream.of(before, plain, after).flatMap(List::stream).noneMatch(Kinds::takesRoom)) {
            // Someone asks about a test's pod by itself, say.
            var all = new Moment(operation, null, manifests, List.of());
            return new Installation(List.of(all), all, List.of());
        }
        var moments = new ArrayList<Moment>();
        var made = new ArrayList<KubeObject>();
        run("pre-" + operation, before, made, moments);
        made.addAll(0, plain);
        Moment main = moment(operation, null, made);
        moments.add(main);
        run("post-" + operation, after, made, moments);
        return new Installation(
                moments,
                main,
                manifests.stream()
                        .filter(one -> Hook.of(one).isPresent() && !before.contains(one) && !after.contains(one))
                        .toList());
    }

    private static void run(String phase, List<KubeObject> hooks, List<KubeObject> made, List<Moment> moments) {
        for (KubeObject hook : hooks) {
            made.removeIf(earlier -> earlier.reference().equals(hook.reference()));
            if (Kinds.takesRoom(hook)) {
                moments.add(moment(phase, hook, made));
            }
            made.add(hook);
        }
        made.removeIf(one -> hooks.contains(one) && Hook.of(one).orElseThrow().deleted());
    }

    private static Moment moment(String phase, @Nullable KubeObject hook, List<KubeObject> made) {
        Predicate<KubeObject> ended = one -> Hook.of(one).isPresent()
                && (one.kind().equals(GroupKind.JOB) || one.kind().equals(GroupKind.POD));
        return new Moment(
                phase,
                hook,
                Stream.concat(Stream.ofNullable(hook), made.stream().filter(ended.negate()))
                        .toList(),
                made.stream().filter(ended).toList());
    }

    private static List<KubeObject> hooks(List<KubeObject> manifests, String phase) {
        return manifests.stream()
                .filter(one -> Hook.of(one)
                        .filter(hook -> hook.phases().contains(phase))
                        .isPresent())
                .sorted(Comparator.comparing(
                                (KubeObject one) -> Hook.of(one).orElseThrow().weight())
                        .thenComparing(one -> one.meta().name()))
                .toList();
    }
}
