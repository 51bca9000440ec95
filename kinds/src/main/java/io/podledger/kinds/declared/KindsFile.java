package io.podledger.kinds.declared;

import io.podledger.kinds.reader.Field;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.GroupKind;
import io.podledger.model.event.KindDeclaration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Checks the content of a {@code --kinds} file. Each mistake is a ProblemException that says what to correct. */
public final class KindsFile {
    /** They travel with every heartbeat. */
    private static final int MOST_KINDS = 64;

    private static final int MOST_IN_A_LIST = 32;

    private KindsFile() {}

    public static List<KindDeclaration> read(Field document) {
        Field kinds = document.only("kinds").get("kinds").require();
        var seen = new HashSet<GroupKind>();
        return kinds.atMost(MOST_KINDS).stream()
                .map(entry -> {
                    KindDeclaration kind = kind(entry);
                    if (Kinds.find(kind.groupKind()).isPresent() && !Kinds.has(kind.groupKind(), Trait.DECLARABLE)) {
                        throw entry.get("kind").problem(kind.groupKind() + " is built in: remove this entry");
                    } else if (!seen.add(kind.groupKind())) {
                        throw entry.get("kind").problem(kind.groupKind() + " is declared twice: remove one");
                    }
                    return kind;
                })
                .toList();
    }

    private static KindDeclaration kind(Field entry) {
        entry.only("group", "version", "kind", "podSets", "suspended", "state", "conditions", "succeeded", "failed");
        var names = new HashSet<String>();
        var kind = new KindDeclaration(
                entry.get("group")
                        .matching(
                                "[a-z0-9-]{1,63}(\\.[a-z0-9-]{1,63}){1,8}",
                                "the CRD's group with no version, such as example.com"),
                entry.get("version").matching("[a-z][a-z0-9-]{0,62}", "a version, such as v1"),
                entry.get("kind")
                        .matching("[A-Z][A-Za-z0-9]{0,62}", "the kind as its objects state it, such as Render"),
                entry.get("podSets").atMost(MOST_IN_A_LIST).stream()
                        .map(set -> podSet(set, names))
                        .toList(),
                entry.get("suspended").ifPresent(KindsFile::pointer),
                entry.get("state").ifPresent(KindsFile::pointer),
                entry.get("conditions").ifPresent(KindsFile::pointer),
                states(entry.get("succeeded")),
                states(entry.get("failed")));
        requireOutcomes(entry, kind);
        return kind;
    }

    private static void requireOutcomes(Field entry, KindDeclaration kind) {
        boolean told = kind.state() != null || kind.conditions() != null;
        if (kind.state() != null && kind.conditions() != null) {
            throw entry.get("conditions").problem("give state or conditions, not both");
        } else if (!told && !(kind.succeeded().isEmpty() && kind.failed().isEmpty())) {
            throw entry.get(kind.succeeded().isEmpty() ? "failed" : "succeeded")
                    .problem("add state or conditions, to say where these are found");
        } else if (!Collections.disjoint(kind.succeeded(), kind.failed())) {
            throw entry.get("failed").problem("has a state that is also under succeeded: remove one");
        }
    }

    private static KindDeclaration.Pods podSet(Field set, Set<String> names) {
        set.only("name", "template", "replicas");
        String name = set.get("name").matching("[^\\s/]{1,63}", "a short name with no space");
        if (!names.add(name)) {
            throw set.get("name").problem("is given twice: rename one");
        }
        return new KindDeclaration.Pods(
                name, pointer(set.get("template")), set.get("replicas").ifPresent(KindsFile::pointer));
    }

    private static List<String> states(Field list) {
        return list.atMost(MOST_IN_A_LIST).stream()
                .map(state -> state.matching(".+", "a state, such as Done"))
                .toList();
    }

    private static String pointer(Field path) {
        return path.matching("(/([^/~]|~[01])++)++", "a JSON Pointer into the object, such as /spec/workers/template");
    }
}
