/* tools/bench/svg.h: a plot's frame, and shapes placed in its own units. Both axes start at zero. */
#pragma once
#include <glib.h>

enum { SVG_WIDTH = 860, SVG_LEGEND_HEIGHT = 34 };

typedef struct Axis {
    double most;
    const char *title; /* NULL for an axis without ticks */
} Axis;

typedef struct Plot {
    GString *page;
    const char *label; /* for those who cannot see it */
    Axis x, y;
    int left, height; /* in pixels: the margin, and the area within the axes */
    double legend_end;
} Plot;

/* Appends to a page, with every argument made printable and escaped. All markup must be in `format`. */
void svg_markup(GString *page, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Draws the axes, after stretching each to a round number. */
void svg_plot_begin(Plot *plot);
void svg_plot_end(const Plot *plot);

/* In pixels. */
double svg_plot_x(const Plot *plot, double x);
double svg_plot_y(const Plot *plot, double y);

/* At least a pixel in each direction. */
void svg_plot_box(const Plot *plot, double x0, double x1, double y0, double y1, const char *colour);
void svg_plot_legend(Plot *plot, const char *colour, const char *text);
