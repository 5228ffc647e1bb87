import { commercialMaster } from 'mordant/materials';

export default commercialMaster();
