import sys,csv,time,zlib
time.sleep(1)
for r in csv.DictReader(open(sys.argv[1]+'/cases.csv')):
    d=open(r['input'],'rb').read()
    if len(sys.argv)>2 and len(d)>5000: sys.exit(3)
    open(r['answer'],'wb').write(d)
