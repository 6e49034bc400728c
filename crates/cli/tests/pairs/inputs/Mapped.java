package inputs;

import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

public class Mapped {
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.FIELD, ElementType.RECORD_COMPONENT})
    public @interface Column {
        String value();
    }

    //: Mapped.columns changed
    //:   record Row(@inputs.Mapped.Column("b")
    public static List<String> columns(Class<?> type) {
        List<String> names = new ArrayList<>();
        for (RecordComponent part : type.isRecord() ? type.getRecordComponents() : new RecordComponent[0]) {
            Column column = part.getAnnotation(Column.class);
-           names.add(column == null ? part.getName() : column.value());
+           names.add(column == null ? part.getName() : column.value().toUpperCase(Locale.ROOT));
        }
        return names;
    }
}
