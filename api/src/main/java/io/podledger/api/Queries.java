package io.podledger.api;

import io.podledger.aggregate.query.Books;
import io.podledger.aggregate.query.CompletionQueries;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.PodQueries;
import io.podledger.aggregate.query.StatusQueries;
import io.podledger.aggregate.query.UsageQueries;
import io.podledger.model.NamespaceKey;
import io.podledger.model.output.Completion;

/** Answers each route from the books. Commands that read files call this too, so they print what the API would. */
public final class Queries {
    private final Books books;
    private final UsageQueries usage;
    private final PodQueries pods;

    public Queries(Books books) {
        this.books = books;
        this.usage = new UsageQueries(books);
        this.pods = new PodQueries(books);
    }

    public StatusQueries.Status status() {
        return new StatusQueries(books).status();
    }

    public Object answer(Route route, Question question) {
        return switch (route) {
            case STATUS -> status();
            case NAMESPACES -> namespaces(question);
            case NAMESPACE -> usage.namespace(namespace(question));
            case APPLICATIONS -> usage.applications(namespace(question), question.paging());
            case APPLICATION -> usage.application(namespace(question), question.name("kind"), question.name("name"));
            case PODS -> pods.pods(namespace(question), question.paging());
            case POD -> pods.pod(namespace(question), question.name("name"));
            case COMPLETIONS -> completions(question);
        };
    }

    private Object namespaces(Question question) {
        Paging paging = question.paging();
        String only = question.optionalName("namespace");
        return only == null
                ? usage.namespaces(cluster(question), paging)
                : usage.breakdown(new NamespaceKey(cluster(question), only));
    }

    private Object completions(Question question) {
        var filter = new CompletionQueries.Filter(
                question.optionalName("namespace"),
                question.optional("kind"),
                question.optional("name"),
                question.choice("outcome", Completion.Outcome.class),
                question.time("since"));
        return new CompletionQueries(books).completions(cluster(question), filter, question.paging());
    }

    private NamespaceKey namespace(Question question) {
        return new NamespaceKey(cluster(question), question.name("ns"));
    }

    private String cluster(Question question) {
        return books.cluster(question.optionalName("cluster"));
    }
}
