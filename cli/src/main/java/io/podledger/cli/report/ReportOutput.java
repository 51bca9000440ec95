package io.podledger.cli.report;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.table.FocusTable;
import io.podledger.cli.render.Format;
import io.podledger.cli.render.View;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Option;

/** A report has one format more than other answers. */
public final class ReportOutput {
    enum Form {
        TABLE,
        WIDE,
        JSON,
        YAML,
        CSV,
        FOCUS;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "${COMPLETION-CANDIDATES}. Default: table")
    private Form form = Form.TABLE;

    public boolean isFocus() {
        return form == Form.FOCUS;
    }

    public Format format() {
        return isFocus() ? Format.CSV : Format.valueOf(form.name());
    }

    public Map<String, String> asking(Map<String, String> parameters) {
        return isFocus() ? FocusTable.asking(parameters) : parameters;
    }

    public void print(JsonNode answer, View view, PrintWriter out) {
        if (isFocus()) {
            FocusTable.of(answer).printCsv(out, true);
            out.flush();
        } else {
            format().print(answer, view, out);
        }
    }
}
