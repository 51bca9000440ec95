package io.podledger.api.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.Context;
import io.podledger.model.Json;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import org.jspecify.annotations.Nullable;

/** One client's server-sent events. A write blocks that client's own thread, and nothing else. */
final class EventSink {
    private final Context context;
    private @Nullable Writer out;

    EventSink(Context context) {
        this.context = context;
    }

    /** Until the first event, a failure can still be an ordinary error response. */
    boolean hasBegun() {
        return out != null;
    }

    /** The data is JSON on one line. */
    void send(String event, @Nullable String id, String data) throws IOException {
        if (out == null) {
            context.contentType("text/event-stream; charset=utf-8")
                    .header("X-Accel-Buffering", "no")
                    .header("Connection", "close");
            out = new BufferedWriter(new OutputStreamWriter(context.res().getOutputStream(), UTF_8));
        }
        out.write("event: " + event + (id == null ? "" : "\nid: " + id) + "\ndata: "
                + data.replace('\n', ' ').replace('\r', ' ') + "\n\n");
    }

    void sendJson(String event, @Nullable String id, Object data) throws IOException {
        send(event, id, new String(Json.write(data), UTF_8));
    }

    void flush() throws IOException {
        if (out != null) {
            out.flush();
        }
    }
}
