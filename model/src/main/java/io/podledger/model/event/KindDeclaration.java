package io.podledger.model.event;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.model.GroupKind;
import io.podledger.model.Stored;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A kind that a user has described in a file. Its paths are JSON Pointers.
 *
 * @param state this or {@code conditions} tells how a run stands; with neither, only deletion ends it
 */
@Stored("group version kind podSets suspended state conditions succeeded failed")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record KindDeclaration(
        String group,
        String version,
        String kind,
        List<Pods> podSets,
        @Nullable String suspended,
        @Nullable String state,
        @Nullable String conditions,
        List<String> succeeded,
        List<String> failed) {

    @Stored("name template replicas")
    public record Pods(
            String name, String template, @Nullable String replicas) {}

    public GroupKind groupKind() {
        return new GroupKind(group, kind);
    }
}
