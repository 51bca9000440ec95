package io.podledger.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.http.Context;
import io.podledger.api.route.PastAnswers;
import io.podledger.api.route.Question;
import io.podledger.api.route.Route;
import io.podledger.api.table.FocusTable;
import io.podledger.api.table.ReportTable;
import io.podledger.api.table.Table;
import io.podledger.model.Json;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.jspecify.annotations.Nullable;

/** Sends the answers that can be of any length as they are made: reports, and Parquet files. */
final class LongAnswers {

    enum Format {
        JSON,
        CSV,
        FOCUS
    }

    private LongAnswers() {}

    /** Returns whether all of it was sent. One that fails half-way breaks the connection, so that no client takes a part for the whole. */
    static boolean send(Context context, Route route, Question question, @Nullable Format format, PastAnswers past) {
        if (context.protocol().equals("HTTP/1.1")) {
            // After `Connection: close` there would be no chunks, and a broken connection would end the body as a whole
            // one does.
            context.header("Transfer-Encoding", "chunked");
        }
        try {
            if (route == Route.EXPORT_DAY) {
                context.contentType("application/vnd.apache.parquet");
                past.exportDay(
                        question,
                        digest -> context.header(Route.DIGEST_HEADER, digest),
                        context.res().getOutputStream());
                return true;
            }
            return past.report(
                    question.under(past.router().terms()).report(past.router().now(), false),
                    question.top(),
                    report -> write(context, report, format));
        } catch (IOException | RuntimeException e) {
            if (!context.res().isCommitted()) {
                context.res().resetBuffer();
                throw e instanceof RuntimeException unchecked ? unchecked : new UncheckedIOException((IOException) e);
            }
            ServletContextRequest.getServletContextRequest(context.req())
                    .getServletChannel()
                    .abort(e);
            return false;
        }
    }

    private static boolean write(Context context, ObjectNode report, @Nullable Format format) {
        try {
            if (format == null || format == Format.JSON) {
                context.contentType("application/json");
                Json.MAPPER
                        .writer()
                        .without(StreamWriteFeature.AUTO_CLOSE_TARGET)
                        .without(StreamWriteFeature.AUTO_CLOSE_CONTENT)
                        .writeValue(context.res().getOutputStream(), report);
            } else {
                Table table = format == Format.CSV ? ReportTable.of(report) : FocusTable.of(report);
                context.contentType("text/csv; charset=utf-8");
                table.printCsv(new OutputStreamWriter(context.res().getOutputStream(), UTF_8), true);
            }
            return true;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
