package io.podledger.cli;

import static java.util.Objects.requireNonNullElse;

import io.podledger.cli.admission.FitCommand;
import io.podledger.cli.admission.ReleaseCommand;
import io.podledger.cli.admission.SizeCommand;
import io.podledger.cli.admission.WhyCommand;
import io.podledger.cli.advice.RecommendCommand;
import io.podledger.cli.audit.ExportCommand;
import io.podledger.cli.audit.ForgetCommand;
import io.podledger.cli.audit.ImportCommand;
import io.podledger.cli.audit.RebuildCommand;
import io.podledger.cli.audit.ReplayCommand;
import io.podledger.cli.audit.VerifyCommand;
import io.podledger.cli.option.Address;
import io.podledger.cli.option.Console;
import io.podledger.cli.option.Exit;
import io.podledger.cli.option.Intervals;
import io.podledger.cli.option.Secrets;
import io.podledger.cli.report.BudgetsCommand;
import io.podledger.cli.report.ReportCommand;
import io.podledger.cli.runs.CompletionsCommand;
import io.podledger.cli.runs.WaitCommand;
import io.podledger.cli.service.IngestCommand;
import io.podledger.cli.service.ServeCommand;
import io.podledger.cli.service.UpCommand;
import io.podledger.cli.service.WritebackCommand;
import io.podledger.cli.statement.StatementCommand;
import io.podledger.cli.topics.TopicsCommand;
import io.podledger.cli.usage.ChangesCommand;
import io.podledger.cli.usage.PodsCommand;
import io.podledger.cli.usage.StatusCommand;
import io.podledger.cli.usage.UsageCommand;
import io.podledger.model.Failure;
import io.podledger.model.amount.Quantity;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The command line: its subcommands, its variables, and how it fails. */
@Command(
        name = "podledger",
        description = "Keeps the books of Kubernetes clusters on Kafka.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 100,
        footerHeading = "%n",
        footer = {
            "Start with: podledger up --demo",
            "Each option is also a variable: --data-dir is PODLEDGER_DATA_DIR.",
            "Exit codes: 0 success, 1 a negative answer, 2 a wrong call or input, 3 cannot tell or reach."
        })
public final class Podledger {
    private static final List<Map.Entry<String, Function<Console, Object>>> COMMANDS = List.of(
            Map.entry("up", UpCommand::new),
            Map.entry("ingest", IngestCommand::new),
            Map.entry("serve", ServeCommand::new),
            Map.entry("writeback", WritebackCommand::new),
            Map.entry("usage", UsageCommand::new),
            Map.entry("completions", CompletionsCommand::new),
            Map.entry("wait", WaitCommand::new),
            Map.entry("fit", FitCommand::new),
            Map.entry("release", ReleaseCommand::new),
            Map.entry("why", WhyCommand::new),
            Map.entry("pods", PodsCommand::new),
            Map.entry("size", SizeCommand::new),
            Map.entry("recommend", RecommendCommand::new),
            Map.entry("status", StatusCommand::new),
            Map.entry("changes", ChangesCommand::new),
            Map.entry("report", ReportCommand::new),
            Map.entry("budgets", BudgetsCommand::new),
            Map.entry("statement", StatementCommand::new),
            Map.entry("replay", ReplayCommand::new),
            Map.entry("verify", VerifyCommand::new),
            Map.entry("export", ExportCommand::new),
            Map.entry("import", ImportCommand::new),
            Map.entry("rebuild", RebuildCommand::new),
            Map.entry("forget", ForgetCommand::new),
            Map.entry("topics", TopicsCommand::new),
            Map.entry("shell-completion", ShellCompletionCommand::new),
            Map.entry("help", console -> new CommandLine.HelpCommand()));

    private Podledger() {}

    public static int run(Console console, String... arguments) {
        // Reading every command's annotations would be a third of a short run.
        var named = COMMANDS.stream()
                .filter(command ->
                        arguments.length > 0 && command.getKey().equals(arguments[0]) && !arguments[0].equals("help"))
                .toList();
        CommandLine commands = commandLine(console, named.isEmpty() ? COMMANDS : named, List.of(arguments));
        try {
            if (arguments.length == 0) {
                commands.usage(console.err());
                return Exit.WRONG_CALL;
            }
            return commands.execute(arguments);
        } catch (OutOfMemoryError e) {
            console.note("out of memory: the heap may take "
                    + (Runtime.getRuntime().maxMemory() >> 20) + " MiB; give it more, as in JAVA_OPTS=-Xmx8g");
            return Exit.CANNOT_TELL;
        } finally {
            console.out().flush();
        }
    }

    public static CommandLine commandLine(Console console) {
        return commandLine(console, COMMANDS, List.of());
    }

    private static CommandLine commandLine(
            Console console, List<Map.Entry<String, Function<Console, Object>>> wanted, List<String> typed) {
        var commands = new CommandLine(new Podledger());
        commands.getCommandSpec()
                .version("podledger "
                        + requireNonNullElse(Podledger.class.getPackage().getImplementationVersion(), "(unpackaged)"));
        wanted.forEach(command ->
                commands.addSubcommand(command.getKey(), command.getValue().apply(console)));
        return commands.registerConverter(Address.class, Address::parse)
                .registerConverter(Duration.class, Intervals::parse)
                .registerConverter(Quantity.class, Podledger::quantity)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setDefaultValueProvider(new Variables(console.environment(), typed))
                .setOut(console.out())
                .setErr(console.err())
                .setParameterExceptionHandler((error, arguments) -> wrongCall(error, console))
                .setExecutionExceptionHandler((error, command, parsed) -> failed(error, console));
    }

    private static Quantity quantity(String text) {
        try {
            return Quantity.parse(text);
        } catch (IllegalArgumentException e) {
            throw new CommandLine.TypeConversionException("expected a size such as 256Mi, not '" + text + "'");
        }
    }

    private static int wrongCall(ParameterException error, Console console) {
        String hint = "see " + error.getCommandLine().getCommandSpec().qualifiedName() + " --help";
        if (error instanceof UnmatchedArgumentException unmatched
                && !unmatched.getSuggestions().isEmpty()) {
            hint = "did you mean " + unmatched.getSuggestions().get(0) + "?";
        }
        console.note(error.getMessage() + " (" + hint + ")");
        return Exit.WRONG_CALL;
    }

    private static int failed(Exception error, Console console) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof Failure failure) {
                console.note(String.valueOf(failure.getMessage()));
                return Exit.of(failure);
            }
        }
        if (Failure.rootMessage(error).contains("No space left on device")) {
            console.note("the disk is full: " + Failure.rootMessage(error)
                    + "; make room and start again, and nothing is lost");
            return Exit.CANNOT_TELL;
        }
        console.note("stopped by an unexpected error: " + Failure.rootMessage(error));
        var trace = new StringWriter();
        error.printStackTrace(new PrintWriter(trace));
        console.err().println(Secrets.masked(trace.toString().stripTrailing()));
        return Exit.CANNOT_TELL;
    }
}
