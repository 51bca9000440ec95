package io.podledger.kinds.reader;

import io.podledger.model.facts.Placement;
import io.podledger.model.facts.Requirement;
import io.podledger.model.facts.Taint;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what decides which nodes a pod may be on. */
public final class PlacementReader {
    private PlacementReader() {}

    /** From a pod's spec. Null if it says nothing. */
    public static @Nullable Placement read(Field spec) {
        var selector =
                new ArrayList<>(Requirement.allOf(spec.get("nodeSelector").strings(key -> true)));
        Optional.ofNullable(spec.get("nodeName").text())
                .ifPresent(node -> selector.add(new Requirement(Placement.NODE_NAME, "In", List.of(node))));
        var placement = new Placement(
                List.copyOf(selector),
                spec.at("/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms")
                        .list(PlacementReader::term),
                tolerations(spec.get("tolerations")));
        return placement.equals(Placement.ANYWHERE) ? null : placement;
    }

    public static List<Taint> taints(Field list) {
        return list.items().stream()
                .map(taint -> new Taint(
                        taint.get("key").fact(""),
                        taint.get("value").fact(""),
                        taint.get("effect").fact("")))
                .filter(taint -> taint.effect().startsWith("No"))
                .toList();
    }

    public static List<Taint.Toleration> tolerations(Field list) {
        return list.list(one -> new Taint.Toleration(
                one.get("key").fact(""),
                one.get("operator").text("Equal").equals("Equal")
                        ? one.get("value").fact("")
                        : null,
                one.get("effect").fact("")));
    }

    private static List<Requirement> term(Field term) {
        return Stream.concat(
                        term.get("matchExpressions").list(one -> SelectorReader.requirement(one, "key")).stream(),
                        term.get("matchFields").list(one -> SelectorReader.requirement(one, "key")).stream()
                                .map(name -> new Requirement(Placement.NODE_NAME, name.operator(), name.values())))
                .toList();
    }
}
