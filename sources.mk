# The C files of the program and of its unit tests, a line each.

libloopscope_a_SOURCES += server/cli/backup.c
libloopscope_a_SOURCES += server/cli/command.h
libloopscope_a_SOURCES += server/cli/compare.c
libloopscope_a_SOURCES += server/cli/delete.c
libloopscope_a_SOURCES += server/cli/export.c
libloopscope_a_SOURCES += server/cli/import.c
libloopscope_a_SOURCES += server/cli/list.c
libloopscope_a_SOURCES += server/cli/record.c
libloopscope_a_SOURCES += server/cli/reimport.c
libloopscope_a_SOURCES += server/cli/serve.c
libloopscope_a_SOURCES += server/http/compare_routes.c
libloopscope_a_SOURCES += server/http/import_routes.c
libloopscope_a_SOURCES += server/http/insight_routes.c
libloopscope_a_SOURCES += server/http/list.h
libloopscope_a_SOURCES += server/http/params.h
libloopscope_a_SOURCES += server/http/request.h
libloopscope_a_SOURCES += server/http/route.h
libloopscope_a_SOURCES += server/http/row_fields.h
libloopscope_a_SOURCES += server/http/row_routes.c
libloopscope_a_SOURCES += server/http/run_routes.c
libloopscope_a_SOURCES += server/http/series_routes.c
libloopscope_a_SOURCES += server/http/server_routes.c
libloopscope_a_SOURCES += server/import/bundle.h
libloopscope_a_SOURCES += server/import/importer.h
libloopscope_a_SOURCES += server/import/oneview/experiment/experiment.c
libloopscope_a_SOURCES += server/import/oneview/html/html_report.c
libloopscope_a_SOURCES += server/import/perf/perf_script.c
libloopscope_a_SOURCES += server/import/run_file.c
libloopscope_a_SOURCES += server/import/table/table.c
libloopscope_a_SOURCES += server/import/table/table.h
libloopscope_a_SOURCES += server/import/table/text_table.c
libloopscope_a_SOURCES += server/model/category.c
libloopscope_a_SOURCES += server/model/category.h
libloopscope_a_SOURCES += server/model/detail.c
libloopscope_a_SOURCES += server/model/detail.h
libloopscope_a_SOURCES += server/model/error.c
libloopscope_a_SOURCES += server/model/error.h
libloopscope_a_SOURCES += server/model/finish.h
libloopscope_a_SOURCES += server/model/json.c
libloopscope_a_SOURCES += server/model/json.h
libloopscope_a_SOURCES += server/model/metric.c
libloopscope_a_SOURCES += server/model/metric.h
libloopscope_a_SOURCES += server/model/metrics.def
libloopscope_a_SOURCES += server/model/report.c
libloopscope_a_SOURCES += server/model/report.h
libloopscope_a_SOURCES += server/model/row.c
libloopscope_a_SOURCES += server/model/row.h
libloopscope_a_SOURCES += server/model/run.c
libloopscope_a_SOURCES += server/model/run.h
libloopscope_a_SOURCES += server/model/run_fields.def
libloopscope_a_SOURCES += server/model/stated_limits.h
libloopscope_a_SOURCES += server/store/database.h
libloopscope_a_SOURCES += server/store/store.h


if BINARY_ANALYSIS
endif
