set encoding utf8
set terminal svg size width, height dynamic noenhanced font 'Arial,12' background 'white'
set output name . '.svg'
data = name . '.dat'

ink = '#1f2328'
faint = '#59636e'
bold = 'Arial Bold,12'
set micro
set title font 'Arial Bold,14' textcolor rgb ink offset 0, -0.6
set x2label textcolor rgb faint offset 0, -0.3
set xlabel textcolor rgb faint offset 0, 0.4
set ylabel textcolor rgb faint
set key outside right top Left reverse samplen 1.5 textcolor rgb ink
set border 3 linecolor rgb '#818b98'
set tics nomirror scale 0 textcolor rgb faint
set grid back linetype 1 linecolor rgb '#e6e9ed'
# No caps: they would make an interval that runs off the plot look as if it ended there.
set errorbars 0
set pointsize 0.9
# Or error bars would blank a disc around each point.
set pointintervalbox 0
