package io.podledger.cli.advice;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.table.Table;
import io.podledger.api.table.Text;
import io.podledger.cli.render.Format;
import io.podledger.cli.render.View;
import java.io.PrintWriter;
import java.util.Locale;

/** A YAML document for each workload, under the command that applies it. */
public final class PatchView implements View {
    @Override
    public void print(JsonNode answer, PrintWriter out) {
        String separator = "";
        for (JsonNode item : answer.path("items")) {
            JsonNode patch = item.path("patch");
            String name = item.path("kind").asText().toLowerCase(Locale.ROOT)
                    + (item.path("group").asText().isEmpty()
                            ? ""
                            : "." + item.path("group").asText()) + "/"
                    + item.path("name").asText();
            out.print(separator);
            if (patch.isMissingNode()) {
                out.println(Text.printable("# " + name + " has no template to patch"));
            } else {
                String target = patch.path("local").asBoolean()
                        ? "--local -o yaml -f MANIFEST"
                        : name + " -n " + item.path("namespace").asText();
                out.println(Text.printable("# kubectl patch " + target + " --type "
                        + patch.path("type").asText() + " --patch-file FILE"
                        + (patch.path("local").asBoolean() ? "   (for " + name + ")" : "")));
                Format.YAML.print(patch.path("body"), this, out);
            }
            separator = "---\n";
        }
    }

    @Override
    public Table csv(JsonNode answer) {
        return new RecommendView().csv(answer);
    }
}
