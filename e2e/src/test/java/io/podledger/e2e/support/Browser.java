package io.podledger.e2e.support;

import static io.podledger.e2e.support.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Chromium, with no window. It reaches nothing but loopback. */
public final class Browser implements AutoCloseable {
    private final Path downloads = Shell.directory("downloads");
    private final ChromeDriver driver;
    private String lastDownload;

    public Browser() {
        var options = new ChromeOptions()
                .setBinary(Needs.onPath("chromium", "chromium-browser", "google-chrome"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-dev-shm-usage",
                        "--window-size=1360,1000",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
                .setExperimentalOption("prefs", Map.of("download.default_directory", downloads.toString()));
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "SEVERE"));
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(new File(Needs.onPath("chromedriver")))
                        .build(),
                options);
        driver.executeCdpCommand("Emulation.setTimezoneOverride", Map.of("timezoneId", "Europe/Berlin"));
    }

    public void open(String url) {
        driver.get(url);
    }

    /** Afresh, as a link would, and with that token or none. */
    public void open(String server, String fragment, String token) {
        open(server + "/page/icon.svg");
        script(token == null ? "sessionStorage.clear()" : "sessionStorage.setItem('podledger.token', '" + token + "')");
        open(server + "/" + fragment);
    }

    /** By its text. */
    public void choose(String select, String option) {
        find(select);
        script("""
                const select = document.querySelector(arguments[0]);
                select.value = [...select.options].find((option) => option.text === arguments[1]).value;
                select.dispatchEvent(new Event('change'));""", select, option);
    }

    /** Into a field of the control for time. */
    public void enterTime(String field, String text) {
        find("#time summary").click();
        find("#time input[name=" + field + "]").sendKeys(Keys.chord(Keys.CONTROL, "a"), Keys.DELETE, text, Keys.ENTER);
    }

    public String url() {
        return driver.getCurrentUrl();
    }

    public void back() {
        driver.navigate().back();
    }

    public WebElement find(String selector) {
        return await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .atMost(Product.PATIENCE)
                .alias(selector)
                .until(() -> driver.findElements(By.cssSelector(selector)), found -> !found.isEmpty())
                .get(0);
    }

    /** The visible text of all that match, read at one moment. */
    public List<String> texts(String selector) {
        return ((List<?>) script(
                        "return [...document.querySelectorAll(arguments[0])].map((node) => node.innerText ?? node.textContent)",
                        selector))
                .stream()
                        .map(text -> text.toString().replaceAll("\\s+", " ").strip())
                        .toList();
    }

    public void awaitText(String selector, String... parts) {
        eventually(() -> assertThat(String.join(" | ", texts(selector)))
                .as(() -> texts("main").toString())
                .contains(parts));
    }

    /** To whatever has the focus. */
    public void type(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    public Object script(String code, Object... arguments) {
        return driver.executeScript(code, arguments);
    }

    public void prefer(String colourScheme) {
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colourScheme))));
    }

    public void setOffline(boolean offline) {
        driver.executeCdpCommand("Network.enable", Map.of());
        driver.executeCdpCommand("Network.setBlockedURLs", Map.of("urls", offline ? List.of("*") : List.of()));
    }

    public void resize(int width, int height) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    public String downloaded() throws IOException {
        File[] files = await().atMost(Product.PATIENCE)
                .until(
                        () -> downloads.toFile().listFiles((folder, name) -> name.endsWith(".csv")),
                        found -> found.length == 1);
        String text = Files.readString(files[0].toPath());
        Files.delete(files[0].toPath());
        lastDownload = files[0].getName();
        return text;
    }

    public String lastDownload() {
        return lastDownload;
    }

    /** Script errors and refusals by the content security policy, since the last call. An answer such as 404 is neither. */
    public List<String> errors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !message.matches("\\S+/v1/\\S+ - Failed to load resource.*"))
                .toList();
    }

    /** To {@code target/screenshots}. */
    public void screenshot(String name) throws IOException {
        Files.write(
                Files.createDirectories(Path.of("target", "screenshots")).resolve(name + ".png"),
                driver.getScreenshotAs(OutputType.BYTES));
    }

    @Override
    public void close() {
        driver.quit();
    }
}
