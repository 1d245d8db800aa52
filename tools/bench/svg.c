#include "tools/bench/svg.h"

#include "tools/measure/run.h"

#include <math.h>

enum { RIGHT_MARGIN = 24, BOTTOM_MARGIN = 44, X_TICKS = 8, PIXELS_PER_Y_TICK = 30, CHARACTER_WIDTH = 7 };

void svg_markup(GString *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *escaped = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_autofree char *text = run_printable_text(escaped);
    g_string_append(page, text);
}

/* Returns the step between ticks: 1, 2 or 5 times a power of ten. */
static double round_axis(Axis *axis, int most_ticks)
{
    double rough = (axis->most > 0 ? axis->most : 1) / most_ticks;
    double power = pow(10, floor(log10(rough)));
    double step = power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
    if (axis->title)
        axis->most = fmax(ceil(axis->most / step), 1) * step;
    return step;
}

double svg_plot_x(const Plot *plot, double x)
{
    return plot->left + x / plot->x.most * (SVG_WIDTH - RIGHT_MARGIN - plot->left);
}

double svg_plot_y(const Plot *plot, double y)
{
    return SVG_LEGEND_HEIGHT + (1 - y / plot->y.most) * plot->height;
}

static void draw_x_axis(Plot *plot)
{
    double step = round_axis(&plot->x, X_TICKS);
    int bottom = SVG_LEGEND_HEIGHT + plot->height;
    for (long tick = 0; tick <= lround(plot->x.most / step); tick++) {
        double x = svg_plot_x(plot, (double)tick * step);
        svg_markup(
            plot->page,
            "<path d='M%.1f %dV%d' stroke='#e4e4e4'/><text x='%.1f' y='%d' text-anchor='middle'>%g</text>\n",
            x, SVG_LEGEND_HEIGHT, bottom + 4, x, bottom + 18, (double)tick * step);
    }
    svg_markup(plot->page, "<text x='%.1f' y='%d' text-anchor='middle'>%s</text>\n",
               svg_plot_x(plot, plot->x.most / 2), bottom + 37, plot->x.title);
}

static void draw_y_axis(Plot *plot)
{
    double step = round_axis(&plot->y, plot->height / PIXELS_PER_Y_TICK);
    for (long tick = 0; tick <= lround(plot->y.most / step); tick++) {
        double y = svg_plot_y(plot, (double)tick * step);
        svg_markup(
            plot->page,
            "<path d='M%d %.1fH%d' stroke='#e4e4e4'/><text x='%d' y='%.1f' text-anchor='end'>%g</text>\n",
            plot->left - 4, y, SVG_WIDTH - RIGHT_MARGIN, plot->left - 8, y + 4, (double)tick * step);
    }
    svg_markup(plot->page,
               "<text transform='translate(16 %.1f) rotate(-90)' text-anchor='middle'>%s</text>\n",
               svg_plot_y(plot, plot->y.most / 2), plot->y.title);
}

void svg_plot_begin(Plot *plot)
{
    svg_markup(plot->page,
               "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' role='img' aria-label='%s' "
               "font-family='sans-serif' font-size='12' fill='#333'><rect width='100%%' height='100%%' "
               "fill='#fff'/>\n",
               SVG_WIDTH, SVG_LEGEND_HEIGHT + plot->height + BOTTOM_MARGIN, plot->label);
    plot->legend_end = plot->left;
    draw_x_axis(plot);
    if (plot->y.title)
        draw_y_axis(plot);
}

void svg_plot_end(const Plot *plot)
{
    svg_markup(plot->page, "</svg>\n");
}

void svg_plot_box(const Plot *plot, double x0, double x1, double y0, double y1, const char *colour)
{
    double height = fmax(svg_plot_y(plot, y0) - svg_plot_y(plot, y1), 1);
    svg_markup(
        plot->page,
        "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='%s' shape-rendering='crispEdges'/>\n",
        svg_plot_x(plot, x0), svg_plot_y(plot, y0) - height,
        fmax(svg_plot_x(plot, x1) - svg_plot_x(plot, x0), 1), height, colour);
}

void svg_plot_legend(Plot *plot, const char *colour, const char *text)
{
    svg_markup(plot->page,
               "<rect x='%.0f' y='9' width='12' height='12' fill='%s'/><text x='%.0f' y='19'>%s</text>\n",
               plot->legend_end, colour, plot->legend_end + 17, text);
    plot->legend_end += 34 + (double)strlen(text) * CHARACTER_WIDTH;
}
