package io.podledger.api;

import java.util.Optional;
import io.podledger.aggregate.query.ReportPart;
import io.podledger.aggregate.query.RunCosts;
import io.podledger.aggregate.query.CapacityQueries;
import io.podledger.aggregate.query.TeamQueries;
import io.podledger.aggregate.query.AdviceQueries;
import io.podledger.aggregate.query.StatusQueries;
import io.podledger.aggregate.query.RecommendationQueries;
import io.podledger.aggregate.query.CompletionQueries;
import io.podledger.aggregate.query.PastQueries;
import io.podledger.aggregate.query.SelectedApplications;
import io.podledger.aggregate.query.UsageQueries;
import io.podledger.aggregate.query.ReservationQueries;
import io.podledger.aggregate.query.Books;
import io.podledger.aggregate.query.Clusters;
import java.util.Map;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.podledger.aggregate.query.Ask;
import io.podledger.aggregate.query.Viewer;
import io.podledger.api.access.Access;
import io.podledger.api.access.ByKubernetes;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** What each query that goes between instances is called on the wire. */
public final class PeerQueries {
private static final Map<String, Class<? extends Ask<?>>> BY_NAME = Map.ofEntries(Map.entry("clusters", Clusters.All.class), Map.entry("freshness", Books.FreshnessOf.class), Map.entry("source", Books.SourceOf.class), Map.entry("decision", ReservationQueries.Decided.class), Map.entry("dry-run", ReservationQueries.Tried.class), Map.entry("namespaces", UsageQueries.Namespaces.class), Map.entry("applications", SelectedApplications.class), Map.entry("namespaces-at", PastQueries.NamespacesAt.class), Map.entry("completions", CompletionQueries.Latest.class), Map.entry("completion", CompletionQueries.One.class), Map.entry("recommendations", RecommendationQueries.Best.class), Map.entry("status", StatusQueries.Standings.class), Map.entry("advice", AdviceQueries.Worthwhile.class), Map.entry("teams", TeamQueries.Held.class), Map.entry("capacity", CapacityQueries.Placed.class), Map.entry("run-costs", RunCosts.OfRuns.class), Map.entry("report-extent", ReportPart.Extent.class), Map.entry("report", ReportPart.Consumed.class));

private PeerQueries() {}

public static String nameOf(Class<?> type) { return BY_NAME.entrySet().stream().filter(query -> query.getValue().equals(type)).map(Map.Entry::getKey).findFirst().orElseThrow(() -> new IllegalArgumentException(type + " has no name in PeerQueries")); }

static Class<? extends Ask<?>> typeOf(String name) { return Optional.ofNullable(BY_NAME.get(name)).orElseThrow(() -> Failure.unavailable("this instance is of another release, and cannot answer that")); } }
