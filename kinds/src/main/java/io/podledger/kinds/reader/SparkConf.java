package io.podledger.kinds.reader;

import java.util.regex.Pattern;

/** Which of Spark's settings decide its size. */
public final class SparkConf {
    private static final Pattern SIZING = Pattern.compile("""
            spark\\.(
                (driver|executor)\\.(cores|memory|memoryOverhead|memoryOverheadFactor|minMemoryOverhead)
              | (driver|executor)\\.resource\\.[^.]+\\.(amount|vendor)
              | executor\\.(instances|pyspark\\.memory)
              | kubernetes\\.(driver|executor)\\.(request\\.cores|limit\\.cores|podTemplateContainerName)
              | yarn\\.(driver|executor)\\.memoryOverhead
              | kubernetes\\.(driver|executor)\\.volumes\\.persistentVolumeClaim\\.[^.]+\\.options\\.(storageClass|sizeLimit)
          | kubernetes\\.memoryOverheadFactor
              | memory\\.offHeap\\.(enabled|size)
              | dynamic[aA]llocation\\.(enabled|initialExecutors|minExecutors|maxExecutors)
            )""", Pattern.COMMENTS);

    private SparkConf() {}

    /** The allow-list of {@code sparkConf} keys. */
    public static boolean isSizing(String key) {
        return SIZING.matcher(key).matches();
    }
}
